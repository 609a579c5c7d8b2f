apiVersion: v2
name: regretless
description: A streaming click-through-rate service
type: application
version: 0.3.0
appVersion: 0.3.0
kubeVersion: ">=1.27.0-0"
