models:
  - name: stg_feature_audit__gathered_rows
    description: >
      The same columns as stg_feature_audit__log_rows, with long rows gathered into one row per prediction. Nothing
      after this knows the log's shape.
