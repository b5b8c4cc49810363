models:
  - name: int_feature_audit__alert_periods
    description: >
      One row per model, version, dataset and dated period: its place in the series, and whether it has the rows and the
      labels to be judged.
    columns:
      - name: period_number
        description: 1 for the series' first period. Periods without predictions are not counted.
      - name: effective_rows
        description: (Σw)² ÷ Σw², which is the number of predictions where they have no weights.
      - name: is_judged
        description: Whether the period and three earlier ones have 30 effective rows each.
      - name: has_most_labels
        description: >
          Whether four in five of the labels that are to be expected have come, and at least 30. Then they can show
          harm.
      - name: has_all_labels
        description: The same with twenty in twenty-one. Then they can also show that a shift is harmless.
