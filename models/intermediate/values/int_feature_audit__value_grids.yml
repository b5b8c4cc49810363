models:
  - name: int_feature_audit__value_grids
    description: >
      How each pool's values are cut. One row per pool, term and octave of numbers, or category that is common enough to
      name.
