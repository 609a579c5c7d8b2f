apiVersion: 1
providers:
  - name: regretless
    type: file
    options:
      path: /etc/dashboards
