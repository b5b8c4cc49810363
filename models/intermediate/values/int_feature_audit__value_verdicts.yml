models:
  - name: int_feature_audit__value_verdicts
    description: >
      Whether a feature helps or harms in each of its ranges.
