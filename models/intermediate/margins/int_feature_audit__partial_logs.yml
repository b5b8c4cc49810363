models:
  - name: int_feature_audit__partial_logs
    description: >
      The models and versions whose sums are no margin, because the log leaves contributions out.
