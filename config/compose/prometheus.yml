global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: standalone
    metrics_path: /actuator/prometheus
    authorization: {credentials: local}
    static_configs:
      - targets: ["regretless:8080"]
      - targets: ["follower:8080"]
        labels: {tier: follower}
  - job_name: cluster
    metrics_path: /actuator/prometheus
    authorization: {credentials: local}
    # Found by DNS, so that without the cluster profile they are absent rather than down.
    dns_sd_configs:
      - {names: [replica-1, replica-2, replica-3], type: A, port: 8080}
