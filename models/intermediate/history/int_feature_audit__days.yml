models:
  - name: int_feature_audit__days
    description: >
      Each day of each model, version and dataset, stored against delivered: whether it is frozen, kept, changed or
      expired.
