models:
  - name: base_feature_audit__files
    description: >
      The files of the log and of the labels, with what shows whether they changed. One row per file. DuckDB only.
    columns:
      - name: holds
        description: >
          `log` or `labels`.
      - name: format
        description: >
          `parquet`, `csv` or `json`.
      - name: source_file
        description: The file or relation that holds the row.
      - name: size
        description: The file's size in bytes.
      - name: modified_at
        description: When the file was last written, in UTC.
      - name: footer_checksum
        description: A hash of the sizes and extremes in a local Parquet file's footer.
      - name: content_checksum
        description: A hash of the whole file, taken while it was among the newest 64 MB.
