models:
  - name: int_feature_audit__problems
    description: Every reason to refuse the log. Empty when all is well.
    columns:
      - name: priority
        description: The order in which problems are shown.
      - name: message
        description: The cause and the remedy.
      - name: run_id
        description: The dbt invocation that wrote the row.
