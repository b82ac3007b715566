# Prometheus alerts for Sluice, scraped as the job "sluice". docs/deploying.md has the set-up.
# After a change, run `promtool test rules deploy/alerts.test.yaml`.
groups:
  - name: sluice-up
    rules:
      - alert: SluiceDown
        expr: up{job="sluice"} == 0 or absent(up{job="sluice"})
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Sluice cannot be scraped at {{ or $labels.instance \"any address\" }}. Read its /healthz."

  # Every web machine reports the same value from the database, so these take the highest and never the sum.
  - name: sluice-backlogs
    rules:
      - alert: SluiceImmediateHoldOverdue
        expr: max by (job) (sluice_review_oldest_seconds{priority="immediate"}) > 900
        labels: {severity: critical}
        annotations:
          summary: "An immediate hold has waited {{ $value | humanizeDuration }} for a reviewer."

      - alert: SluiceHoldOverdue
        expr: max by (job) (sluice_review_oldest_seconds{priority="high"}) > 14400
        labels: {severity: warning}
        annotations:
          summary: "A hold has waited {{ $value | humanizeDuration }} for a reviewer."

      # Name the queues that you consume. One that nothing consumes keeps its messages, and would always fire.
      - alert: SluiceQueueStalled
        expr: max by (job, queue) (sluice_queue_oldest_seconds{queue=~"decomposition"}) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Messages wait on {{ $labels.queue }}. Its consumer or the background workers are away."

      - alert: SluiceMessagesParked
        expr: max by (job, queue) (sluice_parked_depth) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Parked on {{ $labels.queue }}: {{ $value }}. See Messages in the admin."

      # The count falls when old messages are deleted, which increase() would take for a restart and a burst.
      - alert: SluiceDeliveriesFailing
        expr: max by (job, queue) (delta(sluice_delivery_failures_total[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Webhooks on {{ $labels.queue }} keep failing."

      # A busy Sluice always has a few unsealed records. The trouble is a count that never falls.
      - alert: SluiceAuditNotSealed
        expr: max by (job) (sluice_audit_unsealed) > 0 unless max by (job) (resets(sluice_audit_unsealed[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Audit records are not being sealed. Check the background workers, then run verify_audit."

  # Each web machine counts its own requests, by policy and client, so these add them up.
  - name: sluice-verdicts
    rules:
      - record: policy:sluice_verdicts:increase1h
        expr: sum by (job, policy) (increase(sluice_verdicts_total[1h]))

      - record: policy:sluice_verdicts_classified:ratio1h
        expr: |
          (
            sum by (job, policy) (increase(sluice_verdicts_total{state="CLASSIFIED"}[1h]))
            or 0 * policy:sluice_verdicts:increase1h
          )
          / (policy:sluice_verdicts:increase1h >= 100)

      - alert: SluiceVerdictsShifted
        expr: |
          abs(policy:sluice_verdicts_classified:ratio1h - avg_over_time(policy:sluice_verdicts_classified:ratio1h[1d] offset 2h))
          > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "The share that the policy {{ $labels.policy }} lets through has moved by over 20 points."

      - alert: SluiceVerdictsTimingOut
        expr: |
          sum by (job, instance) (rate(sluice_verdicts_total{reason="TIMEOUT_FALLBACK"}[10m]))
          / sum by (job, instance) (rate(sluice_verdicts_total[10m]))
          > 0.02
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Verdicts time out on {{ $labels.instance }}. On a slow processor, raise SLUICE_CPU_LIMIT_MS."

      - alert: SluiceClassificationSlow
        expr: histogram_quantile(0.95, sum by (job, instance, le) (rate(sluice_classification_seconds_bucket[10m]))) > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Judging is slow on {{ $labels.instance }}. It may need more cores."

      - alert: SluiceSubmissionSlow
        expr: histogram_quantile(0.95, sum by (job, instance, le) (rate(sluice_submission_seconds_bucket[10m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Submissions are slow on {{ $labels.instance }}. If judging is not, look at the database."
