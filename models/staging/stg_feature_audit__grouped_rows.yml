models:
  - name: stg_feature_audit__grouped_rows
    description: The log's rows, with the members of each of feature_audit_groups summed.
