{{- with include "regretless.formatHook" . | fromJson }}
{{- $properties := include "regretless.properties" $ | fromJson -}}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "regretless.name" $ }}-format
  labels: {{- include "regretless.formatHookSelector" $ | nindent 4 }}
  annotations:
    helm.sh/hook: post-upgrade
    # A Job that has failed stays until the next upgrade, so that its log can be read.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  # The command tries again by itself. It has to end before Helm gives up, or it could raise the level during a rollback.
  backoffLimit: 0
  activeDeadlineSeconds: {{ add .waitSeconds 45 }}
  template:
    metadata:
      labels: {{- include "regretless.formatHookSelector" $ | nindent 8 }}
      {{- with .podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      restartPolicy: Never
      {{- include "regretless.podBasics" $ | nindent 6 }}
      {{- with get $.Values.affinity "nodeAffinity" }}
      affinity:
        nodeAffinity: {{- toYaml . | nindent 10 }}
      {{- end }}
      containers:
        - name: format
          {{- include "regretless.containerBasics" $ | nindent 10 }}
          # Without --wait, Helm runs this as the rollout begins. The headless Service lists every pod that has an
          # address, those that are starting or stopping included.
          args:
            - format
            - --raise
            - --wait={{ int .waitSeconds }}
            - --every-address
            - --server=http://{{ include "regretless.name" $ }}-pods:8080{{ get $properties "server.servlet.context-path" }}
          env:
            - name: REGRETLESS_KEY
              valueFrom:
                secretKeyRef: {name: {{ include "regretless.keys" $ }}, key: admin, optional: true}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {cpu: "1", memory: 256Mi}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
{{- end }}
