# docker compose up                     the demo on :8080, Prometheus on :9090 and Grafana on :3000
# docker compose --profile cluster up   also Kafka, an S3 store and three replicas, on :8081 to :8083
#
# Nothing here has keys, so every port is published on loopback alone.
name: regretless

services:
  regretless:
    build: .
    command: [demo]
    environment:
      REGRETLESS_AUTH_REQUIRED: "false"
    mem_limit: 2g
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["data:/data"]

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
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]

  s3:
    profiles: [cluster]
    image: chrislusf/seaweedfs:4.18
    command: [server, -s3, -master.telemetry=false]
    volumes: ["s3:/data"]

  bucket:
    profiles: [cluster]
    image: curlimages/curl:8.15.0
    command: [-s, --retry, "60", --retry-delay, "1", --retry-connrefused, -X, PUT, "http://s3:8333/snapshots"]
    depends_on: [s3]

  replica:
    profiles: [cluster]
    build: .
    deploy:
      replicas: 3
    environment:
      REGRETLESS_AUTH_REQUIRED: "false"
      REGRETLESS_KAFKA_BOOTSTRAPSERVERS: kafka:9092
      REGRETLESS_KAFKA_REPLICAS: "1"
      REGRETLESS_S3_ENDPOINT: http://s3:8333
      REGRETLESS_S3_BUCKET: snapshots
      REGRETLESS_S3_ACCESSKEY: local
      REGRETLESS_S3_SECRETKEY: local
    mem_limit: 1g
    ports: ["127.0.0.1:8081-8083:8080"]
    depends_on: [kafka, bucket]

  traffic:
    profiles: [cluster]
    build: .
    command: [demo, --server, "http://replica:8080"]
    mem_limit: 512m
    restart: on-failure
    depends_on: [replica]

volumes:
  data:
  kafka:
  s3:
