models:
  - name: base_feature_audit__log
    description: The log as it is, with its own columns, whether it is a relation or files.
    columns:
      - name: feature_audit_file
        description: The file or relation that holds the row.
