models:
  - name: stg_feature_audit__regression_rows
    description: Each row of a regressor's log with its label and prediction as numbers, or why they cannot be used.
