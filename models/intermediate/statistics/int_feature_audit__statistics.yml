models:
  - name: int_feature_audit__statistics
    description: >
      Sums, counts and extremes that merge. The only scan of the contributions, and the only copy of frozen history.
      One row per batch, cell and term.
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
      - name: cell_id
        description: >
          Identifies a cell: the predictions that share a batch, segment, status, classes, margin source and base
          value column.
      - name: term_kind
        description: >
          What is summed: a `feature`, a `bias`, the probability of a `class`, or one of the task's terms about whole
          predictions, such as `total` and `margin`.
      - name: given_class
        description: The class whose probability is summed.
      - name: feature
        description: The name of the feature or bias. NULL for the other kinds of term.
      - name: value_count
        description: Finite values, unweighted.
      - name: non_zero_count
        description: Finite values other than 0, unweighted.
      - name: not_finite_count
        description: NaN and infinite values.
      - name: base_value_count
        description: Rows with a base value in a column.
      - name: w
        description: Σ weight.
      - name: w_help
        description: Σ weight × help.
      - name: w_size
        description: Σ weight × abs(help).
      - name: w_help_spread
        description: Σ weight × (help − its mean under that weight)². NULL for days frozen in format 1.
      - name: w_help_margin
        description: Σ weight × help × margin. NULL for days frozen in format 1.
      - name: w_contribution
        description: Σ weight × contribution. This and the next three are NULL for binary days frozen before they existed.
      - name: w_contribution_size
        description: Σ weight × abs(contribution).
      - name: w_contribution_spread
        description: Σ weight × (contribution − its mean)².
      - name: w_contribution_margin
        description: Σ weight × contribution × margin.
      - name: w_loss_reduction
        description: Σ weight × loss reduction.
      - name: w_decisive
        description: Σ weight, where the decision would change without the value.
      - name: w2
        description: Σ weight².
      - name: w2_help
        description: Σ weight² × help.
      - name: w2_size
        description: Σ weight² × abs(help).
      - name: w2_help_spread
        description: Σ weight² × (help − its mean under that weight)².
      - name: w2_loss_reduction
        description: Σ weight² × loss reduction.
      - name: w2_loss_reduction_sq
        description: Σ weight² × loss reduction².
      - name: min_help
        description: The least help.
      - name: max_help
        description: The greatest help.
      - name: hit_count
        description: Hits, unweighted.
      - name: hit_w
        description: Σ weight over hits.
      - name: hit_w_help
        description: Σ weight × help over hits.
      - name: hit_w_help_spread
        description: Σ weight × (help − its mean under that weight)², over hits.
      - name: hit_w2
        description: Σ weight² over hits.
      - name: hit_w2_help
        description: Σ weight² × help over hits.
      - name: hit_w2_help_spread
        description: Σ weight² × (help − its mean under that weight)², over hits.
      - name: hit_min_help
        description: The least help among hits.
      - name: hit_max_help
        description: The greatest help among hits.
      - name: most_harmed
        description: The ids that the feature hurt most, each with its harm_order.
      - name: rejections
        description: Up to five messages about rejected rows.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: fingerprint
        description: A hash of the deliveries and settings that the batch stands for.
      - name: stored_row_count
        description: How many rows the batch has here, which shows whether a killed run left it whole.
      - name: code_version
        description: A hash of the SQL and settings that scanned the batch.
      - name: scanned_at
        description: When the run that scanned the batch started.
      - name: batch_id
        description: Identifies one scan of one model, version, dataset and slice. NULL for a day that has expired.
