models:
  - name: int_feature_audit__sign_problems
    description: >
      At most one row, where the log contradicts feature_audit_sign or its probability is not that of the positive
      class.
    columns:
      - name: priority
        description: The order in which problems are shown.
      - name: message
        description: The cause and the remedy.
