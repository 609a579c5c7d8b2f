# Every replica learns every example, so what is learned takes max by model, and requests take the sum.
# Followers are in the service's job, with tier="follower". Requests are judged by tier, or the busier would hide the other.
groups:
  - name: regretless
    rules:
      # A pod's format level is a number once it has reached its storage. Followers have none.
      - alert: RegretlessDown
        expr: |
          (count by (namespace, job) (regretless_format_level > 0)
            or 0 * count by (namespace, job) (last_over_time(regretless_format_level[1d]))) == 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "No pod of {{ $labels.job }} is serving, or none can be scraped."
          runbook: docs/runbook.md#regretlessdown
      - alert: RegretlessNotScraped
        expr: |
          (count(count_over_time(regretless_format_level[1d])) or vector(0)) == 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus has no metrics of the service, so no other alert can fire."
          runbook: docs/runbook.md#regretlessnotscraped
      - alert: RegretlessSlowPredictions
        expr: |
          histogram_quantile(0.99, sum by (namespace, job, tier, model, operation, le) (
            rate(regretless_request_seconds_bucket{operation=~"predict|infer"}[5m]))) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Predictions of {{ $labels.model }} take over 10 ms at p99{{ if $labels.tier }} on followers{{ end }}."
          runbook: docs/runbook.md#regretlessslowpredictions
      - alert: RegretlessErrors
        expr: |
          sum by (namespace, job, tier, model) (rate(regretless_rejected_total{reason=~"busy|unavailable|error"}[5m]))
            / sum by (namespace, job, tier, model) (rate(regretless_request_seconds_count[5m])) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Over 1% of requests to {{ $labels.model }} are shed or fail{{ if $labels.tier }} on followers{{ end }}."
          runbook: docs/runbook.md#regretlesserrors
      - alert: RegretlessModelDown
        expr: |
          regretless_serving == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "A replica cannot serve {{ $labels.model }}."
          runbook: docs/runbook.md#regretlessmodeldown
      - alert: RegretlessModelFault
        expr: |
          max by (namespace, job, model, fault) (regretless_model_fault) == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "A replica of {{ $labels.model }} has the fault {{ $labels.fault }}."
          runbook: docs/runbook.md#regretlessmodelfault
      # Checksums can be compared only while every replica's is from the same place in the log.
      - alert: RegretlessReplicasDiffer
        expr: |
          count_over_time((
            max by (namespace, job, model) (regretless_checksum) - min by (namespace, job, model) (regretless_checksum) > 0
            and max by (namespace, job, model) (regretless_checksum_position)
              - min by (namespace, job, model) (regretless_checksum_position) == 0
          )[15m:15s]) > 12
        labels: {severity: critical}
        annotations:
          summary: "The replicas of {{ $labels.model }} have different weights for the same log."
          runbook: docs/runbook.md#regretlessreplicasdiffer
      - alert: RegretlessMiscalibrated
        expr: |
          abs(max by (namespace, job, model) (increase(regretless_predicted_clicks_total[1h]))
            / max by (namespace, job, model) (increase(regretless_clicks_total[1h])) - 1) > 0.2
          and max by (namespace, job, model) (increase(regretless_predicted_clicks_total[1h])) > 500
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Predicted and observed clicks of {{ $labels.model }} differ by over 20%."
          runbook: docs/runbook.md#regretlessmiscalibrated
      # Chance moves the ratio by about one over the root of the predicted clicks, and it must be off by four times that.
      - alert: RegretlessTopMiscalibrated
        expr: |
          max by (namespace, job, model) (abs(regretless_top_calibration - 1)) > 0.2
          and max by (namespace, job, model) (abs(1 / regretless_top_calibration - 1) * sqrt(regretless_top_predicted_clicks)) > 4
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The highest scores of {{ $labels.model }} are over 20% off their click rate."
          runbook: docs/runbook.md#regretlesstopmiscalibrated
      # The divisor is the best constant rate's loss on N examples with C clicks: N ln N - C ln C - (N - C) ln(N - C).
      - alert: RegretlessWorseThanConstant
        expr: |
          max by (namespace, job, model) (increase(regretless_log_loss_total[1h]))
            / (max by (namespace, job, model) (increase(regretless_examples_total[1h]))
              * ln(max by (namespace, job, model) (increase(regretless_examples_total[1h])))
            - max by (namespace, job, model) (increase(regretless_clicks_total[1h]))
              * ln(max by (namespace, job, model) (increase(regretless_clicks_total[1h])))
            - max by (namespace, job, model) (increase(regretless_examples_total[1h]) - increase(regretless_clicks_total[1h]))
              * ln(max by (namespace, job, model) (increase(regretless_examples_total[1h]) - increase(regretless_clicks_total[1h])))
            ) > 1
          and max by (namespace, job, model) (increase(regretless_clicks_total[1h])) > 200
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.model }} predicts worse than a constant rate."
          runbook: docs/runbook.md#regretlessworsethanconstant
      - alert: RegretlessLabelsGrouped
        expr: |
          max by (namespace, job, model) (avg_over_time(regretless_labels_grouped[15m])) > 0.5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} is sent rows that are sorted or grouped by label."
          runbook: docs/runbook.md#regretlesslabelsgrouped
      - alert: RegretlessUnusualMinutes
        expr: |
          max by (namespace, job, model, kind) (regretless_anomaly_start_seconds) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} has had {{ $labels.kind }} in the minutes from {{ $value | humanizeTimestamp }}."
          runbook: docs/runbook.md#regretlessunusualminutes
      - alert: RegretlessSplitMismatch
        expr: |
          max by (namespace, job, model, arm) (regretless_arm_split_fault) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The impressions of the arm {{ $labels.arm }} of {{ $labels.model }} do not match its share."
          runbook: docs/runbook.md#regretlesssplitmismatch
      - alert: RegretlessSegmentFault
        expr: |
          max by (namespace, job, model, field, value, status) (regretless_segment_fault) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} has {{ $labels.status }} where {{ $labels.field }} is {{ $labels.value }}."
          runbook: docs/runbook.md#regretlesssegmentfault
      # Each pod samples its own predictions, and a fault in a few callers is flagged on and off.
      - alert: RegretlessFieldFault
        expr: |
          max by (namespace, job, model, field, status) (max_over_time(regretless_field_fault[3m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The field {{ $labels.field }} of {{ $labels.model }} is {{ $labels.status }}."
          runbook: docs/runbook.md#regretlessfieldfault
      - alert: RegretlessSourceFault
        expr: |
          max by (namespace, job, model, connection, topic, fault) (regretless_source_fault) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.model }} does not learn from {{ $labels.topic }}: {{ $labels.fault }}."
          runbook: docs/runbook.md#regretlesssourcefault
      - alert: RegretlessSourceBehind
        expr: |
          max by (namespace, job, model, connection, topic) (regretless_source_lag_seconds) > 300
          and max by (namespace, job, model, connection, topic) (regretless_source_lag_messages) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} is {{ $value | humanizeDuration }} behind {{ $labels.topic }}."
          runbook: docs/runbook.md#regretlesssourcebehind
      - alert: RegretlessSourceSkipping
        expr: |
          max by (namespace, job, model, connection, topic) (
            increase(regretless_source_skipped_total[15m]) / (1 + increase(regretless_source_messages_total[15m]))) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} skips over 1% of the messages of {{ $labels.topic }}."
          runbook: docs/runbook.md#regretlesssourceskipping
      - alert: RegretlessSourceGap
        expr: |
          max by (namespace, job, model, connection, topic) (regretless_source_last_gap_timestamp_seconds) + 3600 - time() > 0
        labels: {severity: warning}
        annotations:
          summary: "Messages of {{ $labels.topic }} were deleted before {{ $labels.model }} had read them."
          runbook: docs/runbook.md#regretlesssourcegap
      - alert: RegretlessUpdatesSilent
        expr: |
          max by (namespace, job, model) (rate(regretless_examples_total[15m]) + regretless_impressions_pending) == 0
          and sum by (namespace, job, model) (rate(regretless_predictions_total[15m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} serves, and is told nothing of what happened."
          runbook: docs/runbook.md#regretlessupdatessilent
      - alert: RegretlessClicksStopped
        expr: |
          max by (namespace, job, model) (regretless_clicks_missing) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Clicks have stopped, so {{ $labels.model }} does not learn impressions."
          runbook: docs/runbook.md#regretlessclicksstopped
      # The fault must have held for 10 of the last 15 minutes, so a flicker neither fires nor resets the alert.
      # RegretlessClicksStopped silences it, and the minutes in which that was firing are not counted.
      - alert: RegretlessFeedFault
        expr: |
          count_over_time((
            max by (namespace, job, model, fault) (regretless_feed_fault{fault!="clicks-stopped"}) == 1
            unless on (namespace, job, model) ALERTS{alertname="RegretlessClicksStopped", alertstate="firing"}
          )[15m:15s]) > 40
          unless on (namespace, job, model) ALERTS{alertname="RegretlessClicksStopped", alertstate="firing"}
        labels:
          severity: '{{ if match "short" $labels.fault }}critical{{ else }}warning{{ end }}'
        annotations:
          summary: "A feed of {{ $labels.model }} has the fault {{ $labels.fault }}."
          runbook: docs/runbook.md#regretlessfeedfault
      - alert: RegretlessImpressionsDropped
        expr: |
          max by (namespace, job, model) (increase(regretless_impressions_withheld_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} drops impressions without learning them."
          runbook: docs/runbook.md#regretlessimpressionsdropped
      - alert: RegretlessTimesAhead
        expr: |
          max by (namespace, job, model) (increase(regretless_future_times_total[5m])) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Events for {{ $labels.model }} are dated ahead of the service's clock."
          runbook: docs/runbook.md#regretlesstimesahead
      - alert: RegretlessStale
        expr: |
          regretless_staleness_seconds > 60 and regretless_serving == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "A replica was last known to be current on {{ $labels.model }} {{ $value | humanizeDuration }} ago."
          runbook: docs/runbook.md#regretlessstale
      - alert: RegretlessLag
        expr: |
          regretless_log_lag_events > 1000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A replica is far behind the log of {{ $labels.model }}."
          runbook: docs/runbook.md#regretlesslag
      - alert: RegretlessSnapshotStale
        expr: |
          min by (namespace, job, model) (regretless_snapshot_age_seconds) > 3600
          and min by (namespace, job, model) (regretless_log_uncovered_bytes) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.model }} has had no snapshot for an hour."
          runbook: docs/runbook.md#regretlesssnapshotstale
      - alert: RegretlessHeapFull
        expr: |
          jvm_memory_usage_after_gc{pool="long-lived"} > 0.9
          and on (namespace, job, instance) regretless_predictions_total
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "A {{ if $labels.tier }}follower{{ else }}replica{{ end }} has over 90% of its heap in use after collection."
          runbook: docs/runbook.md#regretlessheapfull
      - alert: RegretlessUndefinedLogits
        expr: |
          sum by (namespace, job, model) (increase(regretless_undefined_logits_total[15m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.model }} gave logits that are not numbers, and 0.5 stood in for the probability."
          runbook: docs/runbook.md#regretlessundefinedlogits
      - alert: RegretlessFormatNotRaised
        expr: |
          min by (namespace, job) (regretless_format_supported_level) - max by (namespace, job) (regretless_format_level) > 0
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} has written an older format than its pods support for a day."
          runbook: docs/runbook.md#regretlessformatnotraised
      # The series with no model is the age of the list of models. When the service is down, every follower is stale.
      - alert: RegretlessFollowerStale
        expr: |
          max by (namespace, job, model) (regretless_follower_staleness_seconds) > 60
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A follower's {{ with $labels.model }}copy of {{ . }}{{ else }}list of models{{ end }} is {{ $value | humanizeDuration }} old."
          runbook: docs/runbook.md#regretlessfollowerstale
      # RegretlessFieldFault sees only the predictions that the service answers. A new field is unknown for one click window.
      - alert: RegretlessFollowerUnknownFields
        expr: |
          max by (namespace, job, model) (max_over_time(regretless_follower_unknown_fields[3m])) > 0
        for: 20m
        labels: {severity: warning}
        annotations:
          summary: "Followers are asked about fields that {{ $labels.model }} has never learned."
          runbook: docs/runbook.md#regretlessfollowerunknownfields
