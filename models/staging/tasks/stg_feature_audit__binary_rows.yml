models:
  - name: stg_feature_audit__binary_rows
    description: Each row of a binary classifier's log with its classes and margin, or why they cannot be used.
