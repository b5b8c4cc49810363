models:
  - name: int_feature_audit__alert_statistics
    description: >
      The statistics that are watched. One row per model, version, dataset, period of 30 effective rows or more,
      feature and statistic.
    columns:
      - name: statistic
        description: >
          `mean`, `size`, `deviation`, `correlation` or `balanced_score`, or one of the six about raw values.
      - name: value
        description: Its value in the period. That of `deviation` is a logarithm.
      - name: sampling_variance
        description: How much the value would vary between samples of the period's size.
      - name: can_open
        description: Whether its shift opens an incident, or only explains one.
      - name: is_ratio
        description: Whether the value has no unit, or else that of the contributions.
