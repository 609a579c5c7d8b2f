# docker compose up                     the demo on :8080, a follower on :8084, Prometheus on :9090 and Grafana on :3000
# docker compose --profile cluster up   also Kafka, an S3 store and three replicas, on :8081 to :8083, fed through topics
#
# The API has no keys here, and the key for the metrics is no secret, so every port is published on loopback alone.
name: regretless

services:
  regretless:
    build: .
    command: [demo]
    environment:
      REGRETLESS_AUTH_REQUIRED: "false"
      REGRETLESS_AUTH_KEYS_METRICS: local
    mem_limit: 2g
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

  follower:
    build: .
    command: [serve, --follow, "http://regretless:8080"]
    environment:
      REGRETLESS_AUTH_REQUIRED: "false"
      REGRETLESS_AUTH_KEYS_METRICS: local
    mem_limit: 1g
    ports: ["127.0.0.1:8084:8080"]
    volumes: ["copies:/data"]
    depends_on: [regretless]

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./config/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/dashboards/regretless.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./config/compose/grafana-datasource.yml:/etc/grafana/provisioning/datasources/prometheus.yml:ro
      - ./config/compose/grafana-dashboards.yml:/etc/grafana/provisioning/dashboards/regretless.yml:ro
      - ./helm/files/dashboard.json:/etc/dashboards/regretless.json:ro

  kafka:
    profiles: [cluster]
    image: apache/kafka:4.1.0
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  s3:
    profiles: [cluster]
    image: chrislusf/seaweedfs:4.18
    # Left to itself, the image reserves a gigabyte of disk for each of SeaweedFS's volumes.
    command: [server, -s3, -master.telemetry=false, -master.volumePreallocate=false, -master.volumeSizeLimitMB=256]
    # SeaweedFS makes an admin identity of these. With no identity it refuses every request.
    environment:
      AWS_ACCESS_KEY_ID: local
      AWS_SECRET_ACCESS_KEY: local
    volumes: ["s3:/data"]

  # Creates the bucket. That is refused if it exists already, so a second request decides the exit code.
  bucket:
    profiles: [cluster]
    image: curlimages/curl:8.15.0
    command: >-
      -sS --retry 120 --retry-delay 1 --retry-connrefused -X PUT
      --aws-sigv4 aws:amz:us-east-1:s3 -u local:local -H x-amz-content-sha256:UNSIGNED-PAYLOAD http://s3:8333/snapshots
      --next --fail --head
      --aws-sigv4 aws:amz:us-east-1:s3 -u local:local -H x-amz-content-sha256:UNSIGNED-PAYLOAD http://s3:8333/snapshots
    depends_on: [s3]

  replica-1: &replica
    profiles: [cluster]
    build: .
    environment:
      REGRETLESS_AUTH_REQUIRED: "false"
      REGRETLESS_AUTH_KEYS_METRICS: local
      REGRETLESS_KAFKA_BOOTSTRAPSERVERS: kafka:9092
      REGRETLESS_KAFKA_REPLICAS: "1"
      REGRETLESS_CONNECTIONS_DEMO_BOOTSTRAPSERVERS: kafka:9092
      REGRETLESS_S3_ENDPOINT: http://s3:8333
      REGRETLESS_S3_BUCKET: snapshots
      REGRETLESS_S3_ACCESSKEY: local
      REGRETLESS_S3_SECRETKEY: local
    mem_limit: 1g
    ports: ["127.0.0.1:8081:8080"]
    depends_on:
      kafka: {condition: service_started}
      bucket: {condition: service_completed_successfully}

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:8082:8080"]

  replica-3:
    <<: *replica
    ports: ["127.0.0.1:8083:8080"]

  traffic:
    profiles: [cluster]
    build: .
    command: [demo, --server, "http://replica-1:8080", --kafka, "kafka:9092"]
    mem_limit: 512m
    restart: on-failure
    depends_on: [replica-1]

volumes:
  data:
  copies:
  kafka:
  s3:
