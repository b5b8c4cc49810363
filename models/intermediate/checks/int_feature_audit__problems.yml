models:
  - name: int_feature_audit__problems
    description: Why the log is refused. Empty when it is not.
    columns:
      - name: priority
        description: The order in which problems are shown.
      - name: message
        description: The cause and the remedy.
