models:
  - name: int_feature_audit__open_sums
    description: >
      The prediction sums that the checks judge: all but those of frozen days.
