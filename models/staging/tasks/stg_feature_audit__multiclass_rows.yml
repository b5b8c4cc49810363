models:
  - name: stg_feature_audit__multiclass_rows
    description: Each prediction of a multiclass log with its scores, decision and margin, or why they cannot be used.
