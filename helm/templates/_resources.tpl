{{/* The resources that are rendered once for the service, and once more with the values of _followers.tpl. */}}

{{- define "regretless.millicores" -}}
{{ hasSuffix "m" (toString .) | ternary (trimSuffix "m" (toString .) | int) (mulf (trimSuffix "m" (toString .)) 1000 | int) }}
{{- end }}

{{/*
Every replica repeats the learning, so no number of them lowers that part of their processor use, and the target leaves
room for it. A target that the pod's limit would keep it from reaching is not used.
*/}}
{{- define "regretless.cpuTarget" -}}
{{- $percent := .Values.autoscaling.targetCPUUtilizationPercentage }}
{{- $learning := include "regretless.millicores" (dig "learningCpu" (eq .Values.mode "cluster" | ternary 1 0) .Values.autoscaling) | int }}
{{- $request := include "regretless.millicores" (dig "requests" "cpu" 1 (.Values.resources | default dict)) | int }}
{{- $limit := include "regretless.millicores" (dig "limits" "cpu" 0 (.Values.resources | default dict)) | int }}
{{- $target := add $learning (div (mul $request $percent) 100) }}
{{- if and $learning (or (not $limit) (lt (mul $target 11) (mul $limit 10))) -}}
{type: AverageValue, averageValue: {{ $target }}m}
{{- else -}}
{type: Utilization, averageUtilization: {{ $percent }}}
{{- end }}
{{- end }}

{{/* The usual controllers, in any namespace, unless the values name others. */}}
{{- define "regretless.ingressControllers" -}}
{{- with .Values.networkPolicy.ingressControllers }}
{{- toYaml . }}
{{- else -}}
- namespaceSelector: {}
  podSelector:
    matchExpressions:
      - {key: app.kubernetes.io/name, operator: In, values: [ingress-nginx, nginx-ingress, traefik, haproxy-ingress, kubernetes-ingress, contour, kong]}
{{- end }}
{{- end }}

{{- define "regretless.deployment" -}}
apiVersion: apps/v1
kind: Deployment
{{ include "regretless.metadata" . }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {{- include "regretless.selector" . | nindent 6 }}
  template: {{- include "regretless.pod" . | nindent 4 }}
{{- if .Values.autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
{{ include "regretless.metadata" . }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "regretless.name" . }}}
  minReplicas: {{ max 1 .Values.replicaCount }}
  maxReplicas: {{ max .Values.replicaCount .Values.autoscaling.maxReplicas }}
  metrics:
    {{- with .Values.autoscaling.metrics }}
    {{- toYaml . | nindent 4 }}
    {{- else }}
    - type: Resource
      resource:
        name: cpu
        target: {{ include "regretless.cpuTarget" . }}
    {{- end }}
{{- end }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
{{ include "regretless.metadata" . }}
spec:
  maxUnavailable: {{ .Values.podDisruptionBudget.maxUnavailable }}
  # Otherwise a pod that is not ready cannot be evicted when it is the only one, or when no other is ready either.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "regretless.selector" . | nindent 6 }}
{{- end }}
{{- end }}

{{- define "regretless.services" -}}
apiVersion: v1
kind: Service
{{ include "regretless.metadata" . }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "regretless.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
---
# Health needs no key, so its port stays off the Service that may face outwards.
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
{{- end }}

{{- define "regretless.networkPolicy" }}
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
    {{- if and .Values.ingress.enabled (ne .Values.mode "follower") }}
    - ports: [{port: http}]
      from: {{- include "regretless.ingressControllers" . | nindent 8 }}
    {{- end }}
    {{- if include "regretless.formatHook" . | fromJson }}
    - ports: [{port: http}]
      from:
        - podSelector:
            matchLabels: {{- include "regretless.formatHookSelector" . | nindent 14 }}
    {{- end }}
    {{- with include "regretless.followerValues" . | fromJson }}
    - ports: [{port: http}]
      from:
        - podSelector:
            matchLabels: {{- include "regretless.selector" (dict "Values" . "Release" $.Release) | nindent 14 }}
    {{- end }}
    - ports: [{port: management}]
      from: {{- toYaml .Values.networkPolicy.monitors | nindent 8 }}
{{- end }}
{{- end }}

{{- define "regretless.serviceMonitor" }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "regretless.metadata" . }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  jobLabel: app.kubernetes.io/instance
  selector:
    matchLabels: {{- include "regretless.selector" . | nindent 6 }}
  endpoints:
    - port: management
      path: /actuator/prometheus
      {{- if ne (get .Values.properties "regretless.auth.required" | toString) "false" | or (not .Values.auth.existingSecret) }}
      authorization:
        credentials: {name: {{ include "regretless.keys" . }}, key: metrics}
      {{- end }}
      interval: {{ .Values.serviceMonitor.interval }}
      {{- if eq .Values.mode "follower" }}
      # Followers share the service's job, so that alerts can set their predictions against what it learns.
      relabelings:
        - {action: replace, targetLabel: tier, replacement: follower}
      {{- end }}
{{- end }}
{{- end }}
