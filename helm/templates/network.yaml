apiVersion: v1
kind: Service
{{ include "regretless.metadata" . }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "regretless.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
# Health and metrics need no key, so they stay off the Service that may face outwards.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "regretless.name" . }}-pods
  labels: {{- include "regretless.labels" . | nindent 4 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "regretless.selector" . | nindent 4 }}
  ports:
    - {name: management, port: 8081, targetPort: management}
{{- with .Values.ingress }}
{{- if .enabled }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "regretless.metadata" $ }}
  annotations: {{- toYaml .annotations | nindent 4 }}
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
{{- if .Values.networkPolicy.enabled }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "regretless.metadata" . }}
spec:
  podSelector:
    matchLabels: {{- include "regretless.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: http}]
      from: {{- toYaml .Values.networkPolicy.clients | nindent 8 }}
    {{- if include "regretless.formatHook" . | fromJson }}
    - ports: [{port: http}]
      from:
        - podSelector:
            matchLabels: {{- include "regretless.formatHookSelector" . | nindent 14 }}
    {{- end }}
    - ports: [{port: management}]
      from: {{- toYaml .Values.networkPolicy.monitors | nindent 8 }}
{{- end }}
