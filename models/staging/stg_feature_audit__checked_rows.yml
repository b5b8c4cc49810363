models:
  - name: stg_feature_audit__checked_rows
    description: The log's rows with their classes, and the problem that keeps a row from being scored.
