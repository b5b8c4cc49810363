models:
  - name: int_feature_audit__value_labels
    description: >
      The range or category under which each cell is shown.
