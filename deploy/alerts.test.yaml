# Cases for alerts.yaml, with two web machines, a and b. Each series has a value a minute: "0+60x20" is 0, 60 … 1200.
rule_files: [alerts.yaml]

tests:
  - name: a machine that stays down is named, and one that restarts is not
    interval: 1m
    input_series:
      - {series: 'up{job="sluice", instance="a"}', values: 1 0x10}
      - {series: 'up{job="sluice", instance="b"}', values: 1 1 1 0 0 1x6}
    alert_rule_test:
      - {eval_time: 3m, alertname: SluiceDown}
      - eval_time: 4m
        alertname: SluiceDown
        exp_alerts:
          - exp_labels: {job: sluice, instance: a, severity: critical}
            exp_annotations: {summary: Sluice cannot be scraped at a. Read its /healthz.}

  - name: having no machine at all is an alert too
    interval: 1m
    alert_rule_test:
      - eval_time: 4m
        alertname: SluiceDown
        exp_alerts:
          - exp_labels: {job: sluice, severity: critical}
            exp_annotations: {summary: Sluice cannot be scraped at any address. Read its /healthz.}

  - name: a hold is overdue by its priority, once for all machines
    interval: 1m
    input_series:
      - {series: 'sluice_review_oldest_seconds{instance="a", priority="immediate"}', values: 0+60x20}
      - {series: 'sluice_review_oldest_seconds{instance="b", priority="immediate"}', values: 0+60x20}
      - {series: 'sluice_review_oldest_seconds{instance="a", priority="high"}', values: 13500+60x20}
      - {series: 'sluice_review_oldest_seconds{instance="b", priority="high"}', values: 13500+60x20}
    alert_rule_test:
      - {eval_time: 15m, alertname: SluiceImmediateHoldOverdue}
      - {eval_time: 15m, alertname: SluiceHoldOverdue}
      - eval_time: 16m
        alertname: SluiceImmediateHoldOverdue
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: An immediate hold has waited 16m 0s for a reviewer.}
      - eval_time: 16m
        alertname: SluiceHoldOverdue
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: A hold has waited 4h 1m 0s for a reviewer.}

  - name: only a queue that is meant to be consumed can stall
    interval: 1m
    input_series:
      - {series: 'sluice_queue_oldest_seconds{instance="a", queue="decomposition"}', values: 0+60x20}
      - {series: 'sluice_queue_oldest_seconds{instance="b", queue="decomposition"}', values: 0+60x20}
      - {series: 'sluice_queue_oldest_seconds{instance="a", queue="errors"}', values: 9000+60x20}
    alert_rule_test:
      - {eval_time: 15m, alertname: SluiceQueueStalled}
      - eval_time: 16m
        alertname: SluiceQueueStalled
        exp_alerts:
          - exp_labels: {queue: decomposition, severity: warning}
            exp_annotations: {summary: Messages wait on decomposition. Its consumer or the background workers are away.}

  - name: parked messages are counted once, unless they soon go out
    interval: 1m
    input_series:
      - {series: 'sluice_parked_depth{instance="a", queue="errors"}', values: 3x12}
      - {series: 'sluice_parked_depth{instance="b", queue="errors"}', values: 3x12}
      - {series: 'sluice_parked_depth{instance="a", queue="decomposition"}', values: 0x8 5x4}
    alert_rule_test:
      - eval_time: 11m
        alertname: SluiceMessagesParked
        exp_alerts:
          - exp_labels: {queue: errors, severity: warning}
            exp_annotations: {summary: "Parked on errors: 3. See Messages in the admin."}

  - name: failures that go on are an alert, unlike one burst or the deletion of old ones
    interval: 1m
    input_series:
      - {series: 'sluice_delivery_failures_total{instance="a", queue="errors"}', values: 0+2x20}
      - {series: 'sluice_delivery_failures_total{instance="b", queue="errors"}', values: 0+2x20}
      - {series: 'sluice_delivery_failures_total{instance="a", queue="decomposition"}', values: 0 40x19}
      - {series: 'sluice_delivery_failures_total{instance="a", queue="clarification"}', values: 900-10x20}
    alert_rule_test:
      - eval_time: 17m
        alertname: SluiceDeliveriesFailing
        exp_alerts:
          - exp_labels: {queue: errors, severity: warning}
            exp_annotations: {summary: Webhooks on errors keep failing.}

  - name: a busy trail is fine while it is sealed, and an alert once the sealing stops
    interval: 1m
    input_series:
      - {series: 'sluice_audit_unsealed{instance="a"}', values: 9 4 7 3 8 2 9 5 6 1 8 3 7+20x20}
      - {series: 'sluice_audit_unsealed{instance="b"}', values: 5 8 2 6 3 9 4 7 2 6 9 4 9+20x20}
    alert_rule_test:
      - {eval_time: 12m, alertname: SluiceAuditNotSealed}
      - eval_time: 28m
        alertname: SluiceAuditNotSealed
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Audit records are not being sealed. Check the background workers, then run verify_audit.

  - name: an idle trail is fine
    interval: 1m
    input_series:
      - {series: 'sluice_audit_unsealed{instance="a"}', values: 0x20}
    alert_rule_test:
      - {eval_time: 20m, alertname: SluiceAuditNotSealed}

  - name: a policy that starts to hold everything has shifted, unlike a steady one or one with few requests
    interval: 1m
    input_series:
      - {series: 'sluice_verdicts_total{instance="a", policy="dev", client="ci", state="CLASSIFIED"}', values: 0+9x200 1800x60}
      - {series: 'sluice_verdicts_total{instance="b", policy="dev", client="laptops", state="ESCALATED"}', values: 0+1x200 210+10x60}
      - {series: 'sluice_verdicts_total{instance="a", policy="shop", client="chat", state="CLASSIFIED"}', values: 0+5x260}
      - {series: 'sluice_verdicts_total{instance="b", policy="shop", client="chat", state="ESCALATED"}', values: 0+5x260}
      - {series: 'sluice_verdicts_total{instance="a", policy="rare", client="ci", state="CLASSIFIED"}', values: 0+1x200 200x60}
      - {series: 'sluice_verdicts_total{instance="a", policy="rare", client="ci", state="ESCALATED"}', values: 0x200 1+1x60}
    alert_rule_test:
      - {eval_time: 200m, alertname: SluiceVerdictsShifted}
      - eval_time: 250m
        alertname: SluiceVerdictsShifted
        exp_alerts:
          - exp_labels: {policy: dev, severity: warning}
            exp_annotations: {summary: The share that the policy dev lets through has moved by over 20 points.}

  - name: timeouts are a share of all that a machine judges
    interval: 1m
    input_series:
      - {series: 'sluice_verdicts_total{instance="a", client="ci", reason="TIMEOUT_FALLBACK"}', values: 0+10x20}
      - {series: 'sluice_verdicts_total{instance="a", client="laptops"}', values: 0+90x20}
      - {series: 'sluice_verdicts_total{instance="b", client="ci", reason="TIMEOUT_FALLBACK"}', values: 0+10x20}
      - {series: 'sluice_verdicts_total{instance="b", client="laptops"}', values: 0+990x20}
    alert_rule_test:
      - eval_time: 17m
        alertname: SluiceVerdictsTimingOut
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "Verdicts time out on a. On a slow processor, raise SLUICE_CPU_LIMIT_MS."}

  - name: a slow machine is named, and one client's rare slow request is no alert
    interval: 1m
    input_series:
      - {series: 'sluice_classification_seconds_bucket{instance="a", client="ci", le="0.2"}', values: 0+99x20}
      - {series: 'sluice_classification_seconds_bucket{instance="a", client="ci", le="0.5"}', values: 0+99x20}
      - {series: 'sluice_classification_seconds_bucket{instance="a", client="ci", le="+Inf"}', values: 0+99x20}
      - {series: 'sluice_classification_seconds_bucket{instance="a", client="chat", le="0.2"}', values: 0x20}
      - {series: 'sluice_classification_seconds_bucket{instance="a", client="chat", le="0.5"}', values: 0+1x20}
      - {series: 'sluice_classification_seconds_bucket{instance="a", client="chat", le="+Inf"}', values: 0+1x20}
      - {series: 'sluice_classification_seconds_bucket{instance="b", client="ci", le="0.2"}', values: 0+80x20}
      - {series: 'sluice_classification_seconds_bucket{instance="b", client="ci", le="0.5"}', values: 0+100x20}
      - {series: 'sluice_classification_seconds_bucket{instance="b", client="ci", le="+Inf"}', values: 0+100x20}
      - {series: 'sluice_submission_seconds_bucket{instance="a", client="ci", le="0.5"}', values: 0+80x20}
      - {series: 'sluice_submission_seconds_bucket{instance="a", client="ci", le="1.0"}', values: 0+100x20}
      - {series: 'sluice_submission_seconds_bucket{instance="a", client="ci", le="+Inf"}', values: 0+100x20}
      - {series: 'sluice_submission_seconds_bucket{instance="b", client="ci", le="0.5"}', values: 0+99x20}
      - {series: 'sluice_submission_seconds_bucket{instance="b", client="ci", le="1.0"}', values: 0+100x20}
      - {series: 'sluice_submission_seconds_bucket{instance="b", client="ci", le="+Inf"}', values: 0+100x20}
    alert_rule_test:
      - eval_time: 17m
        alertname: SluiceClassificationSlow
        exp_alerts:
          - exp_labels: {instance: b, severity: warning}
            exp_annotations: {summary: Judging is slow on b. It may need more cores.}
      - eval_time: 17m
        alertname: SluiceSubmissionSlow
        exp_alerts:
          - exp_labels: {instance: a, severity: warning}
            exp_annotations: {summary: "Submissions are slow on a. If judging is not, look at the database."}
