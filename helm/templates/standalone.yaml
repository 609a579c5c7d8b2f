{{- if eq .Values.mode "standalone" }}
{{- if gt (int .Values.replicaCount) 1 }}
{{- fail "standalone mode has one replica: each pod would learn from its own share of the updates. Set mode=cluster." }}
{{- end -}}
apiVersion: apps/v1
kind: StatefulSet
{{ include "regretless.metadata" . }}
spec:
  serviceName: {{ include "regretless.name" . }}-pods
  replicas: {{ .Values.replicaCount }}
  # Otherwise a pod that never got ready would block the upgrade that mends it.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "regretless.selector" . | nindent 6 }}
  template: {{- include "regretless.pod" . | nindent 4 }}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.persistence.storageClass }}
        storageClassName: {{ . | quote }}
        {{- end }}
        resources:
          requests:
            storage: {{ .Values.persistence.size }}
{{- end }}
