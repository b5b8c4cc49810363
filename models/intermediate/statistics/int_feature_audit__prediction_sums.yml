models:
  - name: int_feature_audit__prediction_sums
    description: >
      What the statistics say about whole predictions, accepted or not. One row per batch and cell. Days frozen in
      format 1 have no sums of the margin.
    columns:
      - name: batch_id
        description: Identifies one scan of one model, version, dataset and slice. NULL for a day that has expired.
      - name: cell_id
        description: >
          Identifies a cell: the predictions that share a batch, segment, status, classes, margin source and base
          value column.
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: segment
        description: The slice of the population.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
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
      - name: margin_source
        description: >
          Where the margin comes from: `probability`, `base_value`, or the `sum` of a map that may hold the bias.
      - name: base_value_column
        description: The column that was read as the base value.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: row_count
        description: Rows, unweighted.
      - name: w
        description: Σ weight.
      - name: w2
        description: Σ weight².
      - name: w_total
        description: Σ weight × total.
      - name: w_total_spread
        description: Σ weight × (total − its mean under that weight)².
      - name: w2_total
        description: Σ weight² × total.
      - name: w2_total_spread
        description: Σ weight² × (total − its mean under that weight)².
      - name: min_total
        description: The least total.
      - name: max_total
        description: The greatest total.
      - name: w_margin
        description: Σ weight × margin.
      - name: w_margin_spread
        description: Σ weight × (margin − its mean under that weight)².
      - name: w2_margin
        description: Σ weight² × margin.
      - name: w2_margin_spread
        description: Σ weight² × (margin − its mean under that weight)².
      - name: min_margin
        description: The least margin.
      - name: max_margin
        description: The greatest margin.
      - name: w_probability
        description: Σ weight × probability.
      - name: w_probability_spread
        description: Σ weight × (probability − its mean under that weight)².
      - name: w2_probability
        description: Σ weight² × probability.
      - name: w2_probability_spread
        description: Σ weight² × (probability − its mean under that weight)².
      - name: min_probability
        description: The least probability.
      - name: max_probability
        description: The greatest probability.
      - name: w2_total_less_probability_spread
        description: The spread of total − probability under squared weights.
      - name: value_count
        description: The features' finite values, unweighted.
      - name: bias_count
        description: Bias terms among the contributions.
      - name: base_value_count
        description: Rows with a base value in a column.
      - name: not_finite_count
        description: NaN and infinite values.
      - name: feature_count
        description: Features that have a value.
      - name: has_margin
        description: >
          Whether the margin is known: from a probability, a base value, or a bias that every prediction of the batch
          has.
