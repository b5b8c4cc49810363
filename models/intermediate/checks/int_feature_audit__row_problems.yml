models:
  - name: int_feature_audit__row_problems
    description: Too many bad rows, or no rows. One row per message.
    columns:
      - name: priority
        description: The order in which problems are shown.
      - name: message
        description: The cause and the remedy.
