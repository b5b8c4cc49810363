models:
  - name: stg_feature_audit__deduplicated_rows
    description: The log's rows, with repeated deliveries marked.
