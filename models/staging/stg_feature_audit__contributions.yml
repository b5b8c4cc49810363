models:
  - name: stg_feature_audit__contributions
    description: >
      One row per prediction and term, over the whole log. A term is a feature, or a number about the whole
      prediction. Help is defined here. Filter on `status` for the rows that count.
    columns:
      - name: prediction_id
        description: The prediction's id, as text.
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: segment
        description: The slice of the population.
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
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
      - name: outcome_id
        description: Identifies a cell but for its segment.
      - name: slice_id
        description: Identifies the model, version, dataset and slice.
      - name: cell
        description: >
          The columns from model_name to base_value_column as one record, which the scan carries more cheaply.
      - name: logged_time
        description: predicted_at in the log's own type, so that a filter on it skips partitions.
      - name: rejection
        description: For a rejected row, its file, id, cause and remedy.
      - name: weight
        description: The row's weight.
      - name: margin
        description: The model's output in the contributions' units. It is a margin only where has_margin holds later.
      - name: loss
        description: The prediction's loss.
      - name: term
        description: >
          A feature's name, or that of a number about the whole prediction: see prediction_terms().
      - name: place
        description: The term's position among those of its prediction, from 1.
      - name: contribution
        description: The value, toward the positive class.
      - name: help
        description: The value, toward the true class, so that negative means harm.
      - name: harm_order
        description: Help plus a tiny tie-breaker.
      - name: loss_reduction
        description: How much lower the prediction's log loss is with the value than without.
      - name: is_decisive
        description: Whether the decision would change without the contribution.

unit_tests:
  # The example in docs/metrics.md, and its last row once more as a log that points toward the negative class has it.
  - name: help_is_the_contribution_toward_the_true_class
    model: stg_feature_audit__contributions
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    overrides:
      macros:
        prediction_terms: {}
    given:
      - input: ref('stg_feature_audit__predictions')
        format: csv
        rows: |
          true_class,predicted_class,margin,threshold_margin,toward_positive,feature_names,feature_contributions
          positive,positive,0.4,0,1,[income],[0.6]
          negative,negative,-1,0,1,[income],[-0.2]
          negative,positive,0.3,0,1,[income],[0.5]
          positive,negative,-1,0,1,[income],[-0.05]
          positive,negative,-1,0,-1,[income],[0.05]
    expect:
      format: csv
      rows: |
        true_class,predicted_class,term,contribution,help,is_decisive
        positive,positive,income,0.6,0.6,true
        negative,negative,income,-0.2,0.2,false
        negative,positive,income,0.5,-0.5,true
        positive,negative,income,-0.05,-0.05,false
        positive,negative,income,-0.05,-0.05,false
