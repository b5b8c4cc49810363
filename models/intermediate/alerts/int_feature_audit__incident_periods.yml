models:
  - name: int_feature_audit__incident_periods
    description: >
      An incident up to each of its periods, in numbers and in words. One row per model, version,
      dataset, feature and period in which one is not closed.
