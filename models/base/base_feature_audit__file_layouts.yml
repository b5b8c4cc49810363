models:
  - name: base_feature_audit__file_layouts
    description: How to read each file, so that planning a query opens none. One row per file. DuckDB only.
    columns:
      - name: holds
        description: >
          `log` or `labels`.
      - name: format
        description: >
          `parquet`, `csv` or `json`.
      - name: source_file
        description: The file or relation that holds the row.
      - name: modified_at
        description: When the file was last written, in UTC.
      - name: file_stamp
        description: Changes when the file does.
      - name: layout
        description: The file's columns and, for CSV, its separator, as JSON.
