models:
  - name: int_feature_audit__number_ranges
    description: >
      About ten ranges of each feature's numbers, which end where its worst run of steps does.
