models:
  - name: int_feature_audit__input_periods
    description: >
      What each feature's raw values were like in each period in which they were logged.
