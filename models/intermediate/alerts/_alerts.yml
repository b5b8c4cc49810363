version: 2

models:
  - name: int_feature_audit__alert_periods
    description: >
      One row per model, version, dataset and period: its place in the series, its effective sample
      sizes, and how many of its labels are still to come.
    columns:
      - name: period_number
        description: 1 for the series' first period. Periods without predictions are not counted.
      - name: baseline_positive_share
        description: The share of positives among the baseline's labelled predictions.
      - name: positive_due
        description: >
          Labels still due for each labelled positive, beyond the share that the series never gets.
          negative_due and labelled_due divide by the negatives and by both classes.
      - name: all_n
        description: The effective number of predictions, (Σw)² ÷ Σw². Also positive_n and negative_n.

  - name: int_feature_audit__class_gaps
    description: >
      One row per model, version, dataset and feature: how its contributions differ between the classes,
      which is the direction that a change in class balance moves them in. Predicted classes stand in
      until each true class has 30 labels.
    columns:
      - name: mean_class_gap
        description: The mean contribution on positives, less that on negatives.
      - name: size_class_gap
        description: The same for the mean absolute contribution.

  - name: int_feature_audit__alert_samples
    description: >
      One row per model, version, dataset, period, feature and population, with the two means that alerts
      watch. A feature that is absent from a period has zeros there.
    columns:
      - name: population
        description: positive or negative (the true class), balanced (both, weighed alike), or all (no labels needed).
      - name: mean_now
        description: The mean contribution. For the balanced population, balanced_score.
      - name: size_now
        description: The mean absolute contribution.
      - name: mean_variance
        description: n times the squared standard error of mean_now. Also size_variance.
      - name: n
        description: The population's effective number of predictions.
      - name: due
        description: Labels still due for each one in the population.

  - name: int_feature_audit__shifts
    description: >
      The samples that have a baseline, each compared with it twice: once to flag periods, and again
      without the flagged ones.
    columns:
      - name: has_mean_shifted
        description: Whether the mean moved by more than both noise and feature_audit_min_shift. Also has_size_shifted.
      - name: mean_z
        description: The shift in standard errors, less what a change in class balance explains. Also size_z.
      - name: movement
        description: The larger of the two shifts, less two standard errors, in the contributions' units.

  - name: int_feature_audit__findings
    description: >
      One row per model, version, dataset, period and feature that has something to report. Unlike
      feature_alerts, it keeps accepted findings and every shift.
    columns:
      - name: alert
        description: The most serious of turned_harmful, went_silent, appeared and shifted that fired.
      - name: movement
        description: The feature's largest movement in any population, which ranks the suspects. 0 without a shift.
      - name: is_echo
        description: Whether the shift is small beside both the period's largest and the average feature.
      - name: z_score
        description: The clearest shift in standard errors. 0 for harm that has become the baseline.
      - name: value_before
        description: That shift's mean in the baseline; value_now is this period's. population and is_about_size say which mean.
