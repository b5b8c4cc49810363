models:
  - name: int_feature_audit__scope_totals
    description: 'Counts of predictions. One row per model, version and dataset: overall, per period and per segment.'
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: segment
        description: The slice of the population.
      - name: scope
        description: '`overall`, `period` or `segment`.'
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: tp_predictions
        description: The model's true positives.
      - name: fp_predictions
        description: The model's false positives.
      - name: tn_predictions
        description: The model's true negatives.
      - name: fn_predictions
        description: The model's false negatives.
      - name: positive_rows
        description: Unweighted rows of actual positives.
      - name: positive_w
        description: Σ weight over actual positives.
      - name: positive_w2
        description: Σ weight² over actual positives.
      - name: positive_margin_w
        description: Σ weight over actual positives, where there is a margin.
      - name: positive_margin_w2
        description: Σ weight² over actual positives, where there is a margin.
      - name: negative_rows
        description: Unweighted rows of actual negatives.
      - name: negative_w
        description: Σ weight over actual negatives.
      - name: negative_w2
        description: Σ weight² over actual negatives.
      - name: negative_margin_w
        description: Σ weight over actual negatives, where there is a margin.
      - name: negative_margin_w2
        description: Σ weight² over actual negatives, where there is a margin.
      - name: all_rows
        description: Unweighted rows of all predictions, labelled or not.
      - name: all_w
        description: Σ weight over all predictions, labelled or not.
      - name: all_w2
        description: Σ weight² over all predictions, labelled or not.
      - name: all_margin_w
        description: Σ weight over all predictions, labelled or not, where there is a margin.
      - name: all_margin_w2
        description: Σ weight² over all predictions, labelled or not, where there is a margin.
      - name: pending_predictions
        description: Predictions without a label yet. Weighted.
