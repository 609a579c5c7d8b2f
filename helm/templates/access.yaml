apiVersion: v1
kind: ServiceAccount
{{ include "regretless.metadata" . }}
  {{- with .Values.serviceAccount.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- if not .Values.auth.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "regretless.keys" .)).data | default dict }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "regretless.keys" . }}
  labels: {{- include "regretless.labels" . | nindent 4 }}
data:
  {{- range $role := list "predict" "update" "follow" "admin" "metrics" }}
  {{ $role }}: {{ get $kept $role | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- end }}
