global:
  scrape_interval: 5s
  evaluation_interval: 15s
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: standalone
    metrics_path: /actuator/prometheus
    static_configs:
      - targets: ["regretless:8080"]
  - job_name: cluster
    metrics_path: /actuator/prometheus
    dns_sd_configs:
      - {names: [replica], type: A, port: 8080}
