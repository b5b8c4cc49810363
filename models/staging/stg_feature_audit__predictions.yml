models:
  - name: stg_feature_audit__predictions
    description: >
      One row per prediction of the whole log, with its classes and margin, or the reason why it is not scored.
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
      - name: logged_time
        description: predicted_at in the log's own type, so that a filter on it skips partitions.
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: status
        description: >
          `labelled` or `pending`, or why the row is not scored: `unsigned` (pending, and its direction unknown),
          `duplicate`, `weightless`, `rejected` or `blank`.
      - name: rejection
        description: For a rejected row, its file, id, cause and remedy.
      - name: true_class
        description: >
          `positive` or `negative`. NULL without a label.
      - name: predicted_class
        description: >
          `positive` or `negative`.
      - name: weight
        description: The row's weight.
      - name: probability
        description: The probability of the positive class.
      - name: base_value
        description: The bias term, where a column holds it.
      - name: base_value_column
        description: The column that was read as the base value.
      - name: total
        description: The base value plus all finite contributions, toward the positive class.
      - name: margin
        description: The model's output in the contributions' units. It is a margin only where has_margin holds later.
      - name: margin_source
        description: >
          Where the margin comes from: `probability`, `base_value`, or the `sum` of a map that may hold the bias.
      - name: threshold_margin
        description: The margin from which a prediction is positive.
      - name: toward_positive
        description: The factor that turns a logged value toward the positive class.
      - name: feature_names
        description: The features, in the order of feature_contributions.
      - name: feature_contributions
        description: The contributions as logged. NULL is an absent value.

unit_tests:
  - name: predictions_get_their_classes_and_a_margin
    model: stg_feature_audit__predictions
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('stg_feature_audit__checked_rows')
        format: sql
        rows: |
          select
            *, 'log.csv' as source_file, 'm' as model_name, 'v' as model_version, 'd' as dataset, 's' as segment,
            null::timestamp as logged_time, null::timestamp as slice_start, null::timestamp as period_start,
            null::text as logged_type, null::text as logged_label, null::text as logged_prediction,
            null::text as contribution_problem, null::text as base_value_column, null::double as weight,
            null::double as probability, 0.25e0 as base_value, false as is_duplicate, ['income'] as grouped_names
          from (values
            ('1', true, true, [0.6e0], null), ('2', false, false, [-0.2e0], null), ('3', false, true, [0.5e0], null),
            ('4', true, false, [-0.05e0], null), ('5', null, true, [1e0], null), ('6', true, true, [1e0], 'it is bad')
          ) as example (prediction_id, is_positive, is_predicted_positive, grouped_contributions, problem)
    expect:
      format: csv
      rows: |
        status,true_class,predicted_class,margin,rejection
        labelled,positive,positive,0.85,
        labelled,negative,negative,0.04999999999999999,
        labelled,negative,positive,0.75,
        labelled,positive,negative,0.2,
        pending,,positive,1.25,
        rejected,positive,positive,1.25,"log.csv, prediction_id 6: it is bad."
