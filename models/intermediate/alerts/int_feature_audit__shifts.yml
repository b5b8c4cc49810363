models:
  - name: int_feature_audit__shifts
    description: >
      The samples that have a baseline, each compared with it twice: once to flag periods, and again without the
      flagged ones.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: feature
        description: The feature's name, or its group's.
      - name: population
        description: positive or negative (the true class), balanced (both, weighed alike), or all (no labels needed).
      - name: mean_now
        description: The mean contribution. For the balanced population, balanced_score.
      - name: mean_before
        description: The mean contribution in the baseline.
      - name: has_mean_shifted
        description: Whether the mean moved by more than both noise and feature_audit_min_shift.
      - name: mean_z
        description: The shift of the mean in standard errors, less what a change in class balance explains.
      - name: size_now
        description: The mean absolute contribution.
      - name: size_before
        description: The mean absolute contribution in the baseline.
      - name: has_size_shifted
        description: The same for the mean absolute contribution.
      - name: size_z
        description: The same for the mean absolute contribution.
      - name: movement
        description: How far the feature surely moved, which ranks the suspects.
      - name: went_silent
        description: Whether the feature fell to 1% of its baseline's size.
      - name: appeared
        description: Whether the baseline's size was 1% of this period's, or less.
