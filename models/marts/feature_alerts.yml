models:
  - name: feature_alerts
    description: >
      What broke and when. One row per model, version, dataset, period and feature with a finding that is not
      accepted.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: period_start
        description: '{{ doc("feature_audit_period_start") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: alert
        description: 'The most serious kind that fired: `turned_harmful`, `went_silent`, `appeared` or `shifted`.'
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [turned_harmful, went_silent, appeared, shifted]
      - name: alert_rank
        description: >
          1 is the prime suspect of the period: the feature that moved furthest. At most three shifted features are
          listed.
      - name: message
        description: What happened, with the numbers.
      - name: z_score
        description: >
          The clearest shift, in standard errors. 0 for a feature that is still harmful but no longer shifting.
      - name: alerting_since
        description: The first period of the feature's unbroken run of alerts.
      - name: is_latest_period
        description: Whether this is the latest period of a version in use. The alert gate looks only at these rows.
