# standalone: one pod with a volume. cluster: any number of pods, over Kafka and S3.
mode: standalone

# With autoscaling, the least number.
replicaCount: 1

# Build it from the Dockerfile, and push it where the cluster can pull it.
image:
  repository: regretless
  tag: "" # the chart's appVersion
  pullPolicy: IfNotPresent
imagePullSecrets: []

auth:
  # A Secret with any of the entries predict, update, follow and admin. Each holds keys, between commas.
  # The ServiceMonitor needs the entry metrics too, with one key.
  # Left empty, the chart makes one with random keys. Tools that only render the chart need their own.
  existingSecret: ""

# The heap is 75% of the memory limit. The models' caps and pending impressions may add up to 70% of the heap.
# The ephemeral storage is for /tmp. See the sizing section of docs/operating.md.
resources:
  requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 4Gi}
  limits: {memory: 2Gi}

# The source of the volume at /tmp, if not an emptyDir: such as {ephemeral: {volumeClaimTemplate: ...}}. It holds the
# pending impressions of an uploaded snapshot, and in cluster mode each snapshot on its way to the bucket.
tmpVolume: {}

# For standalone mode. The default suits one model with up to 4,000 impressions a second of 40 features. Kubernetes
# does not let an upgrade change it: enlarge the claim itself.
persistence:
  size: 20Gi
  storageClass: ""

kafka:
  bootstrapServers: ""
  topicPrefix: "" # the release's full name
  replicas: 3
  minInSyncReplicas: 2
  # Kafka's own client properties. Put secret ones in extraEnv, as REGRETLESS_KAFKA_PROPERTIES_SASL_JAAS_CONFIG.
  properties: {}

# For either mode. The Kafka clusters that the models' sources may name.
connections: {}
#   events:
#     bootstrapServers: kafka.example:9093
#     properties: {security.protocol: SASL_SSL, sasl.mechanism: SCRAM-SHA-512}
#     # Properties whose values are entries of Secrets. Key stores and certificates go in extraVolumes.
#     secretProperties:
#       sasl.jaas.config: {name: kafka-login, key: jaas}

s3:
  bucket: ""
  prefix: "" # the release's full name
  region: us-east-1
  endpoint: ""
  # A Secret with the entries accessKey and secretKey. Left empty, the service account's role is used.
  existingSecret: ""

# Any other settings, such as regretless.snapshots.history: 6h or server.ssl.certificate: /tls/tls.crt.
properties: {}
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# A stopping pod answers for drainSeconds more, finishes its requests and takes its last snapshots.
drainSeconds: 5
terminationGracePeriodSeconds: 120
# How long a start may take. Recovering the models does not count, since a pod is live meanwhile.
startupSeconds: 300

# For cluster mode.
autoscaling:
  enabled: true
  maxReplicas: 10
  targetCPUUtilizationPercentage: 70
  # What learning takes of each replica, which more replicas do not lower. It is added to the target. Set it to the peak
  # of sum by (pod) (rate(regretless_learning_cpu_seconds_total[5m])).
  learningCpu: 1
  # The autoscaler's own metrics, in place of processor use, if the cluster has an adapter for them.
  metrics: []
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

# For cluster mode. After an upgrade, a Job waits until every pod supports the new format level, and raises it with the
# admin key. Older releases cannot run after that, so turn it off to keep the way back open. There is no Job if
# properties has server.ssl.*; turn it off yourself if TLS or the admin key is set through extraEnv.
formatHook:
  enabled: true
  # Keep this a minute under Helm's --timeout, which is five minutes by default.
  waitSeconds: 240
  podAnnotations: {}

# For either mode. Pods that hold read-only copies of the models and answer predictions, behind the Service
# <full name>-follower. They take the same keys as the service, and present the Secret's entry follow to it.
followers:
  enabled: false
  # With autoscaling, the least number.
  replicaCount: 2
  # What they follow. Left empty, the service's Service, with https and the context path if properties has them.
  url: ""
  # The heap must hold every model's table, and the largest once more while a full copy loads.
  resources:
    requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 2Gi}
    limits: {memory: 2Gi}
  # The source of the volume for the last copies, if not an emptyDir. Each pod needs its own, such as
  # {ephemeral: {volumeClaimTemplate: ...}}.
  dataVolume: {}
  autoscaling:
    enabled: true
    maxReplicas: 10
    targetCPUUtilizationPercentage: 70
  podDisruptionBudget:
    enabled: true
    maxUnavailable: 1
  service:
    type: ClusterIP
    port: 8080
  # These go on top of the service's properties, of which followers take all but those for learning and storage.
  properties: {}
  # Each of these is the service's unless it is set here. Of the service's affinity, they take nodeAffinity alone.
  # extraEnv: []
  # extraVolumes: []
  # extraVolumeMounts: []
  # podAnnotations: {}
  # nodeSelector: {}
  # tolerations: []
  # affinity: {}

service:
  type: ClusterIP
  port: 8080
serviceAccount:
  annotations: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}

ingress:
  enabled: false
  className: ""
  annotations: {}
  host: ""
  tlsSecret: ""

networkPolicy:
  enabled: false
  # Peers that may call the service and its followers, and that may read their metrics.
  clients: [{podSelector: {}}]
  monitors: [{namespaceSelector: {}}]
  # With the Ingress on, the peers that carry its traffic. Left empty, the pods of the usual controllers in any
  # namespace. A cloud's load balancer needs an ipBlock.
  ingressControllers: []

# These two need the Prometheus Operator. Its selectors usually ask for a label.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
prometheusRule:
  enabled: false
  labels: {}

# A ConfigMap for Grafana's dashboard sidecar.
dashboard:
  enabled: false
  labels: {grafana_dashboard: "1"}
