models:
  - name: int_feature_audit__alert_periods
    description: >
      One row per model, version, dataset and period: its place in the series, its effective sample sizes, and how
      many of its labels are still to come.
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
      - name: baseline_positive_share
        description: The share of positives among the baseline's labelled predictions.
      - name: all_rows
        description: Unweighted rows of all predictions, labelled or not.
      - name: positive_due
        description: Labels still due for each labelled positive, beyond the share that the series never gets.
      - name: negative_due
        description: The same for each labelled negative.
      - name: positive_n
        description: The effective number of positives.
      - name: negative_n
        description: The effective number of negatives.
      - name: all_n
        description: The effective number of predictions, (Σw)² ÷ Σw².
      - name: labelled_due
        description: The same for each labelled prediction.
