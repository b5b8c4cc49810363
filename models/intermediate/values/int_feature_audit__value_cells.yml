models:
  - name: int_feature_audit__value_cells
    description: >
      One row per feature and distinct cell, over all periods, with sums apart for the predictions over and under their
      label.
