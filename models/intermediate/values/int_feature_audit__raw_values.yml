models:
  - name: int_feature_audit__raw_values
    description: >
      The contributions of a log that has raw values, each with its feature's `logged_number` or `logged_text`. A
      feature with a value and no contribution has a row too.
