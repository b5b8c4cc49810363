models:
  - name: int_feature_audit__value_statistics
    description: >
      The stored sums by raw value. One row per batch, outcome, feature and cell. A cell is a narrow span of numbers,
      from low to high, or a category, and at least ten predictions share it. It holds no prediction's id.
