models:
  - name: int_feature_audit__file_problems
    description: A file that was not read, or rows that the scan did not find again. One row per message.
    columns:
      - name: priority
        description: The order in which problems are shown.
      - name: message
        description: The cause and the remedy.
