{{/* The service's settings, as a map. */}}
{{- define "regretless.properties" -}}
{{- $all := dict "server.address" "0.0.0.0" "server.port" 8080 "management.server.port" 8081 "management.server.ssl.enabled" false }}
{{- $_ := set $all "regretless.drain" (printf "%ds" (int .Values.drainSeconds)) }}
{{- if eq .Values.mode "cluster" }}
{{- $_ = set $all "regretless.kafka.bootstrap-servers" (required "cluster mode needs kafka.bootstrapServers" .Values.kafka.bootstrapServers) }}
{{- $_ = set $all "regretless.kafka.topic-prefix" (.Values.kafka.topicPrefix | default (include "regretless.name" .)) }}
{{- $_ = set $all "regretless.kafka.replicas" .Values.kafka.replicas }}
{{- $_ = set $all "regretless.kafka.min-in-sync-replicas" .Values.kafka.minInSyncReplicas }}
{{- range $key, $value := .Values.kafka.properties }}
{{- $_ = set $all (printf "regretless.kafka.properties.%s" $key) $value }}
{{- end }}
{{- $_ = set $all "regretless.s3.bucket" (required "cluster mode needs s3.bucket" .Values.s3.bucket) }}
{{- $_ = set $all "regretless.s3.prefix" (.Values.s3.prefix | default (include "regretless.name" .)) }}
{{- $_ = set $all "regretless.s3.region" .Values.s3.region }}
{{- with .Values.s3.endpoint }}{{ $_ = set $all "regretless.s3.endpoint" . }}{{ end }}
{{- else }}
{{- $_ = set $all "regretless.data-dir" "/data" }}
{{- end }}
{{- range $name, $connection := include "regretless.connections" . | fromJson }}
{{- $_ = set $all (printf "regretless.connections.%s.bootstrap-servers" $name) $connection.bootstrapServers }}
{{- range $key, $value := $connection.properties }}
{{- $_ = set $all (printf "regretless.connections.%s.properties.%s" $name $key) $value }}
{{- end }}
{{- range $key, $secret := $connection.secretProperties }}
{{- /* The service fills this in from its environment, so the secret is in no argument. */}}
{{- $_ = set $all (printf "regretless.connections.%s.properties.%s" $name $key) (printf "${%s}" (include "regretless.secretVariable" (list $name $key))) }}
{{- end }}
{{- end }}
{{- toJson (mergeOverwrite $all .Values.properties) }}
{{- end }}

{{/* Followers read no sources, and so get none of their secrets. */}}
{{- define "regretless.connections" -}}
{{- eq .Values.mode "follower" | ternary dict (.Values.connections | default dict) | toJson }}
{{- end }}

{{/* Takes a connection's name and a property's. */}}
{{- define "regretless.secretVariable" -}}
{{- printf "CONNECTION_%s" (regexReplaceAll "[^A-Z0-9]" (join "__" . | upper) "_") }}
{{- end }}

{{- define "regretless.scheme" -}}
{{- $tls := false }}
{{- range $key, $_ := .Values.properties }}
{{- $tls = or $tls (hasPrefix "server.ssl." $key) }}
{{- end }}
{{- and $tls (ne (get .Values.properties "server.ssl.enabled" | toString) "false") | ternary "https" "http" }}
{{- end }}

{{/* What all of the chart's pods have in common. */}}
{{- define "regretless.podBasics" -}}
serviceAccountName: {{ include "regretless.name" . }}
automountServiceAccountToken: false
# A Service named regretless would otherwise set variables that look like settings.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: {type: RuntimeDefault}
{{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" }}
{{- with get $.Values $key }}
{{ $key }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{- define "regretless.containerBasics" -}}
image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{- define "regretless.pod" -}}
metadata:
  labels:
    {{- include "regretless.labels" . | nindent 4 }}
  {{- with .Values.podAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- include "regretless.podBasics" . | nindent 2 }}
  terminationGracePeriodSeconds: {{ .Values.terminationGracePeriodSeconds }}
  {{- with .Values.affinity }}
  affinity: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- if ne .Values.mode "standalone" }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "regretless.selector" . | nindent 10 }}
  {{- end }}
  containers:
    - name: regretless
      {{- include "regretless.containerBasics" . | nindent 6 }}
      args:
        - serve
        {{- if eq .Values.mode "follower" }}
        - {{ printf "--follow=%s" .Values.url | quote }}
        {{- end }}
        {{- range $key, $value := include "regretless.properties" . | fromJson }}
        {{- /* As JSON, a large whole number keeps its digits. */}}
        - {{ printf "--%s=%s" $key (kindIs "string" $value | ternary $value (toJson $value)) | quote }}
        {{- end }}
      env:
        {{- range $role := list "predict" "update" "follow" "admin" "metrics" }}
        - name: REGRETLESS_AUTH_KEYS_{{ upper $role }}
          valueFrom:
            secretKeyRef: {name: {{ include "regretless.keys" $ }}, key: {{ $role }}, optional: true}
        {{- end }}
        {{- if .Values.presentsFollowKey }}
        - name: REGRETLESS_KEY
          valueFrom:
            secretKeyRef: {name: {{ include "regretless.keys" . }}, key: follow, optional: {{ not .Values.needsFollowKey }}}
        {{- end }}
        {{- if and (eq .Values.mode "cluster") .Values.s3.existingSecret }}
        {{- range $key := list "accessKey" "secretKey" }}
        - name: REGRETLESS_S3_{{ upper $key }}
          valueFrom:
            secretKeyRef: {name: {{ $.Values.s3.existingSecret }}, key: {{ $key }}}
        {{- end }}
        {{- end }}
        {{- range $name, $connection := include "regretless.connections" . | fromJson }}
        {{- range $key, $secret := $connection.secretProperties }}
        - name: {{ include "regretless.secretVariable" (list $name $key) }}
          valueFrom:
            secretKeyRef: {name: {{ $secret.name | quote }}, key: {{ $secret.key | quote }}}
        {{- end }}
        {{- end }}
        {{- with .Values.extraEnv }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
      ports:
        - {name: http, containerPort: 8080}
        - {name: management, containerPort: 8081}
      startupProbe:
        httpGet: {path: /actuator/health/liveness, port: management}
        periodSeconds: 2
        failureThreshold: {{ div .Values.startupSeconds 2 }}
      livenessProbe:
        httpGet: {path: /actuator/health/liveness, port: management}
        timeoutSeconds: 5
        failureThreshold: 6
      readinessProbe:
        httpGet: {path: /actuator/health/readiness, port: management}
        periodSeconds: 3
        timeoutSeconds: 3
      resources: {{- toYaml .Values.resources | nindent 8 }}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        {{- if ne .Values.mode "cluster" }}
        - {name: data, mountPath: /data}
        {{- end }}
        {{- with .Values.extraVolumeMounts }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
  volumes:
    - name: tmp
      {{- toYaml (.Values.tmpVolume | default (dict "emptyDir" dict)) | nindent 6 }}
    {{- if eq .Values.mode "follower" }}
    - name: data
      {{- toYaml (.Values.dataVolume | default (dict "emptyDir" dict)) | nindent 6 }}
    {{- end }}
    {{- with .Values.extraVolumes }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
