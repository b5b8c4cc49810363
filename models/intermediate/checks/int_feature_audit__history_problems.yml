models:
  - name: int_feature_audit__history_problems
    description: Planned batches whose statistics are missing or short.
