models:
  - name: feature_alerts
    description: >
      Incidents period by period, with the damage so far. One row per model, version, dataset, feature
      and period in which an incident is not closed and not accepted.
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
        description: 'The kind of the incident so far: `turned_harmful`, `went_silent`, `appeared` or `shifted`.'
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [turned_harmful, went_silent, appeared, shifted]
      - name: alert_rank
        description: >
          1 is the prime suspect of the period. Features go by the damage that labels have shown, then by how far and how
          surely they moved. For three periods, an input that broke goes before older incidents.
      - name: message
        description: What changed when the incident opened, and what labels have shown since.
      - name: z_score
        description: >
          How many of its usual swings the clearest statistic is from its baseline. 0 in a period without a shift.
      - name: opened_at
        description: The incident's first period.
      - name: is_latest_period
        description: Whether this is the latest period of a version in use.
