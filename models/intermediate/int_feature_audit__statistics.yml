models:
  - name: int_feature_audit__statistics
    description: >
      Sums, counts and extremes that merge. The only scan of the contributions, and the only copy of frozen history.
      One row per batch, model, version, dataset, segment, status, predicted class, margin source and feature.
    columns:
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
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: base_value_column
        description: The column that was read as the base value.
      - name: cell_hash
        description: A hash of model, version, dataset, segment and slice.
      - name: status
        description: >
          TP, FP, TN, FN, or why the row is not scored: pending, unsigned (pending, and its direction unknown),
          duplicate, weightless, rejected or blank.
      - name: is_predicted_positive
        description: The predicted class.
      - name: margin_source
        description: >
          Where the margin comes from: `probability`, `base_value`, or the `sum` of a map that may hold the bias.
      - name: feature
        description: The feature's name. NULL on the row that describes whole predictions.
      - name: value_count
        description: Finite values, unweighted.
      - name: non_zero_count
        description: Finite values other than 0, unweighted.
      - name: not_finite_count
        description: NaN and infinite values.
      - name: hit_count
        description: Hits, unweighted.
      - name: base_value_count
        description: Rows with a base value in a column.
      - name: w
        description: Σ weight.
      - name: w_help
        description: Σ weight × help.
      - name: w_effect
        description: Σ weight × effect.
      - name: w_decisive
        description: Σ weight × is_decisive.
      - name: w2
        description: Σ weight².
      - name: w2_help
        description: Σ weight² × help.
      - name: w2_help_sq
        description: Σ weight² × help².
      - name: w2_effect
        description: Σ weight² × effect.
      - name: w2_effect_sq
        description: Σ weight² × effect².
      - name: w2_help_effect
        description: Σ weight² × help × effect.
      - name: hit_w
        description: Σ weight over hits.
      - name: hit_w_help
        description: Σ weight × help over hits.
      - name: hit_w_help_sq
        description: Σ weight × help² over hits.
      - name: hit_w2
        description: Σ weight² over hits.
      - name: hit_w2_help
        description: Σ weight² × help over hits.
      - name: hit_w2_help_sq
        description: Σ weight² × help² over hits.
      - name: w_size
        description: Σ weight × abs(help).
      - name: w2_size
        description: Σ weight² × abs(help).
      - name: min_help
        description: The least help.
      - name: max_help
        description: The greatest help.
      - name: hit_min_help
        description: The least help among hits.
      - name: hit_max_help
        description: The greatest help among hits.
      - name: examples
        description: The ids that the feature hurt most, each with its harm_order. For rejected rows, their messages.
      - name: is_bias
        description: Whether the name is a bias term's.
      - name: batch_id
        description: Identifies one scan of one slice.
