models:
  - name: int_feature_audit__prediction_totals
    description: >
      The current batches' predictions. One row per batch, model, version, dataset, segment, status, predicted class
      and margin source.
    columns:
      - name: batch_id
        description: Identifies one scan of one slice.
      - name: cell_hash
        description: A hash of model, version, dataset, segment and slice.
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
          TP, FP, TN, FN, or why the row is not scored: pending, unsigned (pending, and its direction unknown),
          duplicate, weightless, rejected or blank.
      - name: is_predicted_positive
        description: The predicted class.
      - name: margin_source
        description: >
          Where the margin comes from: `probability`, `base_value`, or the `sum` of a map that may hold the bias.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: base_value_column
        description: The column that was read as the base value.
      - name: row_count
        description: Rows, unweighted.
      - name: w
        description: Σ weight.
      - name: w2
        description: Σ weight².
      - name: w2_total
        description: Σ weight² × total.
      - name: w2_total_sq
        description: Σ weight² × total².
      - name: min_total
        description: The least total of a prediction.
      - name: max_total
        description: The greatest total of a prediction.
      - name: w2_probability
        description: Σ weight² × probability.
      - name: w2_probability_sq
        description: Σ weight² × probability².
      - name: w2_total_probability
        description: Σ weight² × total × probability.
      - name: value_count
        description: Finite values, unweighted.
      - name: bias_count
        description: Bias terms among the contributions.
      - name: base_value_count
        description: Rows with a base value in a column.
      - name: not_finite_count
        description: NaN and infinite values.
      - name: feature_count
        description: Features that have a value.
      - name: most_values_of_a_feature
        description: More than row_count means that a map repeats a feature.
      - name: greatest_size
        description: The largest absolute value.
      - name: has_margin
        description: Whether the predictions have a margin.
