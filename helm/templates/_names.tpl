{{- define "regretless.name" -}}
{{- (contains "regretless" .Release.Name | ternary .Release.Name (printf "%s-regretless" .Release.Name)) | replace "." "-" | trunc 52 | trimSuffix "-" }}
{{- end }}

{{- define "regretless.selector" -}}
app.kubernetes.io/name: regretless
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "regretless.labels" -}}
{{ include "regretless.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
{{- end }}

{{/* A name and the common labels. Further labels may follow it, indented by four. */}}
{{- define "regretless.metadata" -}}
metadata:
  name: {{ include "regretless.name" . }}
  labels:
    {{- include "regretless.labels" . | nindent 4 }}
{{- end }}

{{- define "regretless.keys" -}}
{{ .Values.auth.existingSecret | default (printf "%s-keys" (include "regretless.name" .)) }}
{{- end }}
