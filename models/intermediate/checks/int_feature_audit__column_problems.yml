models:
  - name: int_feature_audit__column_problems
    description: A column that `*` took for a feature, though it takes no part in the margin. One row per message.
