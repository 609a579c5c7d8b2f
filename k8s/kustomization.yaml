# Standalone mode. Make the keys first:
#   kubectl create secret generic regretless-keys --from-literal=admin="$(openssl rand -hex 20)"
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [regretless.yaml]
images:
  - name: regretless
    newName: regretless # where you have pushed the image
