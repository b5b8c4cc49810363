models:
  - name: int_feature_audit__prediction_outcomes
    description: The model's predictions. One row per scope, status, true class and predicted class.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: scope
        description: >
          `overall`, `period` or `segment`.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: segment
        description: The slice of the population.
      - name: status
        description: >
          `labelled` or `pending`, or why the row is not scored: `unsigned` (pending, and its direction unknown),
          `duplicate`, `weightless`, `rejected` or `blank`.
      - name: true_class
        description: >
          `positive` or `negative`. NULL without a label.
      - name: predicted_class
        description: >
          `positive` or `negative`.
      - name: outcome
        description: TP, FP, TN or FN. NULL without a label.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: lacks_threshold
        description: Whether the logged predictions follow no threshold, so that errors cannot be counted.
      - name: row_count
        description: Rows, unweighted.
      - name: predictions
        description: Predictions, weighted.
      - name: w2
        description: Σ weight².
      - name: margin_w
        description: Σ weight of the predictions that have a margin.
      - name: margin_w2
        description: Σ weight² of the predictions that have a margin.
