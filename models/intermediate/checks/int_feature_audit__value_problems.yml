models:
  - name: int_feature_audit__value_problems
    description: A feature that is named like a role, a huge value or a third class. One row per message.
    columns:
      - name: priority
        description: The order in which problems are shown.
      - name: message
        description: The cause and the remedy.
