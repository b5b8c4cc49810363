models:
  - name: int_feature_audit__value_outcomes
    description: >
      One row per feature, range and outcome, with the sums that feature_outcomes has for a segment.
