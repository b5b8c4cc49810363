models:
  - name: int_feature_audit__alert_samples
    description: >
      One row per model, version, dataset, period, feature and population, with the two means that alerts watch. A
      feature that is absent from a period has zeros there.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: period_number
        description: 1 for the series' first period. Periods without predictions are not counted.
      - name: feature
        description: The feature's name, or its group's.
      - name: population
        description: positive or negative (the true class), balanced (both, weighed alike), or all (no labels needed).
      - name: due
        description: Labels still due for each one in the population.
      - name: mean_class_gap
        description: The mean contribution on positives, less that on negatives.
      - name: mean_now
        description: The mean contribution. For the balanced population, balanced_score.
      - name: mean_variance
        description: n times the squared standard error of mean_now.
      - name: size_class_gap
        description: The same for the mean absolute contribution.
      - name: size_now
        description: The mean absolute contribution.
      - name: size_variance
        description: The same for size_now.
      - name: n
        description: The population's effective number of predictions.
