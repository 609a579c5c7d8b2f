# For promtool. In each test the model "bad" must fire the alert, and "fine", which differs in one series, must not.
rule_files: [../../helm/files/alerts.yaml]
tests:
  - name: RegretlessDown
    interval: 1m
    input_series:
      - {series: 'regretless_format_level{job="bad"}', values: 2+0x30 stale}
      - {series: 'regretless_format_level{job="waiting"}', values: '_x99 NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN NaN'}
      - {series: 'regretless_format_level{job="fine",pod="old"}', values: 2+0x30 stale}
      - {series: 'regretless_format_level{job="fine",pod="new"}', values: _x31 2+0x90}
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="RegretlessDown", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{job="bad"}', value: 1}, {labels: '{job="waiting"}', value: 1}]
  - name: RegretlessNotScraped
    interval: 1m
    input_series:
      - {series: 'regretless_format_level{job="late"}', values: _x60 2+0x60}
    promql_expr_test:
      - expr: count(ALERTS{alertname="RegretlessNotScraped", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{}', value: 1}]
      - expr: count by (alertname) (ALERTS{alertname="RegretlessNotScraped", alertstate="firing"})
        eval_time: 2h
        exp_samples: []
  - name: RegretlessSlowPredictions
    interval: 1m
    input_series:
      - {series: 'regretless_request_seconds_bucket{model="bad",operation="predict",le="0.005"}', values: 0+90x120}
      - {series: 'regretless_request_seconds_bucket{model="fine",operation="predict",le="0.005"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_bucket{model="bad",operation="predict",le="0.05"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_bucket{model="fine",operation="predict",le="0.05"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_bucket{model="bad",operation="predict",le="+Inf"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_bucket{model="fine",operation="predict",le="+Inf"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_bucket{model="tensors",operation="infer",le="0.005"}', values: 0+90x120}
      - {series: 'regretless_request_seconds_bucket{model="tensors",operation="infer",le="0.05"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_bucket{model="tensors",operation="infer",le="+Inf"}', values: 0+100x120}
      # Followers that are fast and far busier must not hide the service.
      - {series: 'regretless_request_seconds_bucket{model="bad",tier="follower",operation="predict",le="0.005"}', values: 0+10000x120}
      - {series: 'regretless_request_seconds_bucket{model="bad",tier="follower",operation="predict",le="0.05"}', values: 0+10000x120}
      - {series: 'regretless_request_seconds_bucket{model="bad",tier="follower",operation="predict",le="+Inf"}', values: 0+10000x120}
    promql_expr_test:
      - expr: count by (model, tier) (ALERTS{alertname="RegretlessSlowPredictions", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}, {labels: '{model="tensors"}', value: 1}]
  - name: RegretlessErrors
    interval: 1m
    input_series:
      - {series: 'regretless_rejected_total{model="bad",reason="unavailable"}', values: 0+5x120}
      - {series: 'regretless_rejected_total{model="fine",reason="unavailable"}', values: 0+0x120}
      - {series: 'regretless_rejected_total{model="bad",reason="invalid"}', values: 0+50x120}
      - {series: 'regretless_rejected_total{model="fine",reason="invalid"}', values: 0+50x120}
      - {series: 'regretless_request_seconds_count{model="bad"}', values: 0+100x120}
      - {series: 'regretless_request_seconds_count{model="fine"}', values: 0+100x120}
      # Neither tier hides the other by being sound and far busier.
      - {series: 'regretless_request_seconds_count{model="bad",tier="follower"}', values: 0+10000x120}
      - {series: 'regretless_request_seconds_count{model="copied"}', values: 0+10000x120}
      - {series: 'regretless_request_seconds_count{model="copied",tier="follower"}', values: 0+100x120}
      - {series: 'regretless_rejected_total{model="copied",tier="follower",reason="unavailable"}', values: 0+5x120}
    promql_expr_test:
      - expr: count by (model, tier) (ALERTS{alertname="RegretlessErrors", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}, {labels: '{model="copied",tier="follower"}', value: 1}]
  - name: RegretlessModelDown
    interval: 1m
    input_series:
      - {series: 'regretless_serving{model="bad"}', values: 0+0x120}
      - {series: 'regretless_serving{model="fine"}', values: 1+0x110 0+0x10}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessModelDown", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessModelFault
    interval: 1m
    input_series:
      - {series: 'regretless_model_fault{model="bad",fault="halted",pod="a"}', values: 1+0x120}
      - {series: 'regretless_model_fault{model="bad",fault="halted",pod="b"}', values: 0+0x120}
      - {series: 'regretless_model_fault{model="fine",fault="requests-refused"}', values: 0+0x118 1+0x2}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessModelFault", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessReplicasDiffer
    interval: 1m
    input_series:
      - {series: 'regretless_checksum{model="bad",pod="a"}', values: 281474976710655+0x120}
      - {series: 'regretless_checksum{model="bad",pod="b"}', values: 281474976710654+0x120}
      - {series: 'regretless_checksum_position{model="bad",pod="a"}', values: 7+0x120}
      - {series: 'regretless_checksum_position{model="bad",pod="b"}', values: 7+0x120}
      - {series: 'regretless_checksum{model="restarted",pod="a"}', values: 5+0x120}
      - {series: 'regretless_checksum{model="restarted",pod="b"}', values: 6+0x120}
      - {series: 'regretless_checksum_position{model="restarted",pod="a"}', values: 7+0x120}
      - {series: 'regretless_checksum_position{model="restarted",pod="b"}', values: 9+0x120}
      - {series: 'regretless_checksum{model="fine",pod="a"}', values: 5+1x120}
      - {series: 'regretless_checksum{model="fine",pod="b"}', values: 5+1x120}
      - {series: 'regretless_checksum_position{model="fine",pod="a"}', values: 7+1x120}
      - {series: 'regretless_checksum_position{model="fine",pod="b"}', values: 7+1x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessReplicasDiffer", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessMiscalibrated
    interval: 1m
    input_series:
      - {series: 'regretless_predicted_clicks_total{model="bad"}', values: 0+130x120}
      - {series: 'regretless_predicted_clicks_total{model="fine"}', values: 0+110x120}
      - {series: 'regretless_clicks_total{model="bad"}', values: 0+100x120}
      - {series: 'regretless_clicks_total{model="fine"}', values: 0+100x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessMiscalibrated", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessTopMiscalibrated
    interval: 1m
    input_series:
      - {series: 'regretless_top_calibration{model="bad"}', values: 1.3+0x120}
      - {series: 'regretless_top_calibration{model="fine"}', values: 1.1+0x120}
      - {series: 'regretless_top_calibration{model="quiet"}', values: 1.6+0x120}
      - {series: 'regretless_top_predicted_clicks{model="bad"}', values: 1000+0x120}
      - {series: 'regretless_top_predicted_clicks{model="fine"}', values: 100000+0x120}
      - {series: 'regretless_top_predicted_clicks{model="quiet"}', values: 30+0x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessTopMiscalibrated", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessWorseThanConstant
    interval: 1m
    input_series:
      - {series: 'regretless_log_loss_total{model="bad"}', values: 0+330x120}
      - {series: 'regretless_log_loss_total{model="fine"}', values: 0+320x120}
      - {series: 'regretless_examples_total{model="bad"}', values: 0+1000x120}
      - {series: 'regretless_examples_total{model="fine"}', values: 0+1000x120}
      - {series: 'regretless_clicks_total{model="bad"}', values: 0+100x120}
      - {series: 'regretless_clicks_total{model="fine"}', values: 0+100x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessWorseThanConstant", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessLabelsGrouped
    interval: 1m
    input_series:
      - {series: 'regretless_labels_grouped{model="bad"}', values: 0+0x90 1+0x25 0 1+0x3}
      - {series: 'regretless_labels_grouped{model="fine"}', values: 0+0x112 1+0x3 0+0x3}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessLabelsGrouped", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessUnusualMinutes
    interval: 1m
    input_series:
      - {series: 'regretless_anomaly_start_seconds{model="bad",kind="clicks-up"}', values: 0+0x31 1800+0x30}
      - {series: 'regretless_anomaly_start_seconds{model="bad",kind="loss-up"}', values: 0+0x60}
      - {series: 'regretless_anomaly_start_seconds{model="fine",kind="clicks-up"}', values: 0+0x60}
    alert_rule_test:
      - alertname: RegretlessUnusualMinutes
        eval_time: 40m
        exp_alerts:
          - exp_labels: {model: bad, kind: clicks-up, severity: warning}
            exp_annotations:
              summary: bad has had clicks-up in the minutes from 1970-01-01 00:30:00 +0000 UTC.
              runbook: docs/runbook.md#regretlessunusualminutes
  - name: RegretlessSplitMismatch
    interval: 1m
    input_series:
      - {series: 'regretless_arm_split_fault{model="m",arm="new"}', values: 1+0x60}
      - {series: 'regretless_arm_split_fault{model="m",arm="serving"}', values: 0+0x60}
    alert_rule_test:
      - alertname: RegretlessSplitMismatch
        eval_time: 10m
        exp_alerts:
          - exp_labels: {model: m, arm: new, severity: warning}
            exp_annotations:
              summary: The impressions of the arm new of m do not match its share.
              runbook: docs/runbook.md#regretlesssplitmismatch
  - name: RegretlessSegmentFault
    interval: 1m
    input_series:
      - {series: 'regretless_segment_fault{model="m",field="advertiser",value="adv8",status="clicks-down"}', values: 1+0x60}
      - {series: 'regretless_segment_fault{model="m",field="advertiser",value="adv0",status="ok"}', values: 0+0x60}
      - {series: 'regretless_segment_fault{model="m",field="advertiser",value="brief",status="clicks-up"}', values: _x38 1 1 1}
    alert_rule_test:
      - alertname: RegretlessSegmentFault
        eval_time: 40m
        exp_alerts:
          - exp_labels: {model: m, field: advertiser, value: adv8, status: clicks-down, severity: warning}
            exp_annotations:
              summary: m has clicks-down where advertiser is adv8.
              runbook: docs/runbook.md#regretlesssegmentfault
  - name: RegretlessFieldFault
    interval: 1m
    input_series:
      - {series: 'regretless_field_fault{model="m",field="stie",status="never-learned"}', values: 1 stale 1 1 stale 1 stale 1 1 1 stale 1 1}
      - {series: 'regretless_field_fault{model="m",field="price",status="ok"}', values: 0+0x12}
      - {series: 'regretless_field_fault{model="m",field="once",status="not-asked"}', values: 1 stale _x9 1 1}
    alert_rule_test:
      - alertname: RegretlessFieldFault
        eval_time: 12m
        exp_alerts:
          - exp_labels: {model: m, field: stie, status: never-learned, severity: warning}
            exp_annotations:
              summary: The field stie of m is never-learned.
              runbook: docs/runbook.md#regretlessfieldfault
  - name: RegretlessSourceFault
    interval: 1m
    input_series:
      - {series: 'regretless_source_fault{model="bad",fault="stalled"}', values: 0+0x100 1+0x20}
      - {series: 'regretless_source_fault{model="fine",fault="unreachable"}', values: 0+0x117 1+0x3}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessSourceFault", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessSourceBehind
    interval: 1m
    input_series:
      - {series: 'regretless_source_lag_seconds{model="bad"}', values: 600+0x120}
      - {series: 'regretless_source_lag_messages{model="bad"}', values: 5000+0x120}
      - {series: 'regretless_source_lag_seconds{model="fine"}', values: 2+0x120}
      - {series: 'regretless_source_lag_messages{model="fine"}', values: 5000+0x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessSourceBehind", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessSourceSkipping
    interval: 1m
    input_series:
      - {series: 'regretless_source_skipped_total{model="bad"}', values: 0+20x120}
      - {series: 'regretless_source_messages_total{model="bad"}', values: 0+1000x120}
      - {series: 'regretless_source_skipped_total{model="fine"}', values: 0+2x120}
      - {series: 'regretless_source_messages_total{model="fine"}', values: 0+1000x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessSourceSkipping", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessSourceGap
    interval: 1m
    input_series:
      - {series: 'regretless_source_last_gap_timestamp_seconds{model="bad"}', values: 0+0x99 6000+0x20}
      - {series: 'regretless_source_last_gap_timestamp_seconds{model="fine"}', values: 0+0x29 1800+0x90}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessSourceGap", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessUpdatesSilent
    interval: 1m
    input_series:
      - {series: 'regretless_examples_total{model="bad"}', values: 5+0x120}
      - {series: 'regretless_examples_total{model="fine"}', values: 5+0x120}
      - {series: 'regretless_impressions_pending{model="bad"}', values: 0+0x120}
      - {series: 'regretless_impressions_pending{model="fine"}', values: 0+9x120}
      - {series: 'regretless_predictions_total{model="bad"}', values: 0+100x120}
      - {series: 'regretless_predictions_total{model="fine"}', values: 0+100x120}
      # Followers learn nothing, which is no fault. "copied" is asked through them alone.
      - {series: 'regretless_predictions_total{model="fine",tier="follower"}', values: 0+100x120}
      - {series: 'regretless_examples_total{model="copied"}', values: 5+0x120}
      - {series: 'regretless_impressions_pending{model="copied"}', values: 0+0x120}
      - {series: 'regretless_predictions_total{model="copied"}', values: 0+0x120}
      - {series: 'regretless_predictions_total{model="copied",tier="follower"}', values: 0+100x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessUpdatesSilent", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}, {labels: '{model="copied"}', value: 1}]
  - name: RegretlessClicksStopped
    interval: 1m
    input_series:
      - {series: 'regretless_clicks_missing{model="bad"}', values: 50+9x120}
      - {series: 'regretless_clicks_missing{model="fine"}', values: 0+0x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessClicksStopped", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  # "trickle" gets a click now and then, which keeps RegretlessClicksStopped from firing. "resumed" had no clicks
  # until five minutes ago, and "worse" has had none for seven.
  - name: RegretlessFeedFault
    interval: 1m
    input_series:
      - {series: 'regretless_feed_fault{model="bad",fault="clicks-short",instance="a"}', values: 0x15 1x5 0 1x8}
      - {series: 'regretless_feed_fault{model="bad",fault="clicks-short",instance="b"}', values: 0x15 1x5 0 1x6 NaN NaN}
      - {series: 'regretless_feed_fault{model="bad",fault="clicks-behind"}', values: 1x30}
      - {series: 'regretless_feed_fault{model="bad",fault="impressions-behind"}', values: 1x30}
      - {series: 'regretless_feed_fault{model="bad",fault="labels-short"}', values: 1x30}
      - {series: 'regretless_feed_fault{model="fine",fault="clicks-short"}', values: 0x15 1 1 0 0 0 1 0 0 0 0 1x4}
      - {series: 'regretless_feed_fault{model="trickle",fault="clicks-short"}', values: 1x30}
      - {series: 'regretless_feed_fault{model="trickle",fault="clicks-stopped"}', values: 0x14 1x3 0 1x3 0 1x3 0 1}
      - {series: 'regretless_clicks_missing{model="trickle"}', values: 0x14 60x3 0 60x3 0 60x3 0 60}
      - {series: 'regretless_feed_fault{model="stopped",fault="clicks-short"}', values: 1x30}
      - {series: 'regretless_feed_fault{model="stopped",fault="clicks-stopped"}', values: 1x30}
      - {series: 'regretless_clicks_missing{model="stopped"}', values: 50+9x30}
      - {series: 'regretless_feed_fault{model="resumed",fault="clicks-short"}', values: 1x30}
      - {series: 'regretless_clicks_missing{model="resumed"}', values: 50+9x24 0x5}
      - {series: 'regretless_feed_fault{model="worse",fault="clicks-short"}', values: 1x30}
      - {series: 'regretless_clicks_missing{model="worse"}', values: 0x22 50+9x7}
    promql_expr_test:
      - expr: count by (model, fault, severity) (ALERTS{alertname="RegretlessFeedFault", alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{model="bad",fault="clicks-short",severity="critical"}', value: 1}
          - {labels: '{model="bad",fault="clicks-behind",severity="warning"}', value: 1}
          - {labels: '{model="bad",fault="impressions-behind",severity="warning"}', value: 1}
          - {labels: '{model="bad",fault="labels-short",severity="critical"}', value: 1}
          - {labels: '{model="trickle",fault="clicks-short",severity="critical"}', value: 1}
      - expr: count by (model) (ALERTS{alertname="RegretlessClicksStopped", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{model="stopped"}', value: 1}, {labels: '{model="worse"}', value: 1}]
      - expr: max_over_time(ALERTS{alertname="RegretlessFeedFault", model=~"fine|stopped|resumed"}[30m])
        eval_time: 30m
        exp_samples: []
  - name: RegretlessImpressionsDropped
    interval: 1m
    input_series:
      - {series: 'regretless_impressions_withheld_total{model="bad"}', values: 0+0x110 900+0x9}
      - {series: 'regretless_impressions_withheld_total{model="fine"}', values: 0+0x60 900+0x59}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessImpressionsDropped", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessTimesAhead
    interval: 1m
    input_series:
      - {series: 'regretless_future_times_total{model="bad"}', values: 0+5x120}
      - {series: 'regretless_future_times_total{model="fine"}', values: 0+0x100 5+5x19}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessTimesAhead", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessStale
    interval: 1m
    input_series:
      - {series: 'regretless_staleness_seconds{model="bad"}', values: 0+60x120}
      - {series: 'regretless_staleness_seconds{model="fine"}', values: 1+0x120}
      - {series: 'regretless_serving{model="bad"}', values: 1+0x120}
      - {series: 'regretless_serving{model="fine"}', values: 1+0x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessStale", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessLag
    interval: 1m
    input_series:
      - {series: 'regretless_log_lag_events{model="bad"}', values: 0+100x120}
      - {series: 'regretless_log_lag_events{model="fine"}', values: 20+0x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessLag", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessSnapshotStale
    interval: 1m
    input_series:
      - {series: 'regretless_snapshot_age_seconds{model="bad"}', values: 0+60x120}
      - {series: 'regretless_snapshot_age_seconds{model="fine"}', values: 0+60x120}
      - {series: 'regretless_log_uncovered_bytes{model="bad"}', values: 900+0x120}
      - {series: 'regretless_log_uncovered_bytes{model="fine"}', values: 0+0x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessSnapshotStale", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessHeapFull
    interval: 1m
    input_series:
      - {series: 'jvm_memory_usage_after_gc{model="bad",instance="bad",pool="long-lived"}', values: 0.95+0x120}
      - {series: 'jvm_memory_usage_after_gc{model="fine",instance="fine",pool="long-lived"}', values: 0.6+0x120}
      - {series: 'regretless_predictions_total{model="bad",instance="bad"}', values: 0+1x120}
      - {series: 'regretless_predictions_total{model="fine",instance="fine"}', values: 0+1x120}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessHeapFull", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  - name: RegretlessUndefinedLogits
    interval: 1m
    input_series:
      - {series: 'regretless_undefined_logits_total{model="bad"}', values: 0+0x115 1+0x5}
      - {series: 'regretless_undefined_logits_total{model="fine"}', values: 0+0x60 1+0x60}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessUndefinedLogits", alertstate="firing"})
        eval_time: 2h
        exp_samples: [{labels: '{model="bad"}', value: 1}]
  # These series have no model, so jobs stand in. A pod that is recovering reports NaN, which must not hide the alert.
  - name: RegretlessFormatNotRaised
    interval: 5m
    input_series:
      - {series: 'regretless_format_level{job="bad",instance="a"}', values: 1+0x300}
      - {series: 'regretless_format_level{job="bad",instance="b"}', values: 1+0x200 NaN NaN 1+0x98}
      - {series: 'regretless_format_level{job="fine"}', values: 1+0x280 2+0x20}
      - {series: 'regretless_format_supported_level{job="bad"}', values: 2+0x300}
      - {series: 'regretless_format_supported_level{job="fine"}', values: 2+0x300}
    promql_expr_test:
      - expr: count by (job) (ALERTS{alertname="RegretlessFormatNotRaised", alertstate="firing"})
        eval_time: 23h
        exp_samples: []
      - expr: count by (job) (ALERTS{alertname="RegretlessFormatNotRaised", alertstate="firing"})
        eval_time: 25h
        exp_samples: [{labels: '{job="bad"}', value: 1}]
  # One follower of "bad" is cut off. Those of "fine" lose the service for three minutes, as at a restart.
  - name: RegretlessFollowerStale
    interval: 1m
    input_series:
      - {series: 'regretless_follower_staleness_seconds{model="bad",instance="a"}', values: 0+60x10}
      - {series: 'regretless_follower_staleness_seconds{model="bad",instance="b"}', values: 1+0x10}
      - {series: 'regretless_follower_staleness_seconds{instance="a"}', values: 0+60x10}
      - {series: 'regretless_follower_staleness_seconds{model="fine",instance="b"}', values: 2+0x7 60 120 180}
    alert_rule_test:
      - alertname: RegretlessFollowerStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: {model: bad, severity: warning}
            exp_annotations:
              summary: A follower's copy of bad is 10m 0s old.
              runbook: docs/runbook.md#regretlessfollowerstale
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A follower's list of models is 10m 0s old.
              runbook: docs/runbook.md#regretlessfollowerstale
  # "bad" has a misspelt field on and off. "fine" gets a new field, which it learns once the click window has passed.
  - name: RegretlessFollowerUnknownFields
    interval: 1m
    input_series:
      - {series: 'regretless_follower_unknown_fields{model="bad",instance="a"}', values: 1x9 0 1x8 0 0 1x9}
      - {series: 'regretless_follower_unknown_fields{model="bad",instance="b"}', values: 0x30}
      - {series: 'regretless_follower_unknown_fields{model="fine",instance="a"}', values: 0x17 1x10 0 0}
    promql_expr_test:
      - expr: count by (model) (ALERTS{alertname="RegretlessFollowerUnknownFields", alertstate="firing"})
        eval_time: 30m
        exp_samples: [{labels: '{model="bad"}', value: 1}]
