{{ include "regretless.services" . }}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "regretless.metadata" $ }}
  {{- /* The service has limits of its own, which give a clear error. nginx would stop at 1 MB. */}}
  annotations: {{- toYaml (merge (dict) .annotations (dict "nginx.ingress.kubernetes.io/proxy-body-size" "0")) | nindent 4 }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - {hosts: [{{ .host | quote }}], secretName: {{ .tlsSecret | quote }}}
  {{- end }}
  rules:
    - host: {{ required "an Ingress needs ingress.host" .host | quote }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: {{ include "regretless.name" $ }}, port: {name: http}}
{{- end }}
{{- end }}
{{- include "regretless.networkPolicy" . }}
