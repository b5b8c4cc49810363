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
      - name: is_duplicate
        description: Whether another delivery of the id counts in its place.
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
  - name: each_prediction_is_scored_or_says_why_not
    model: stg_feature_audit__predictions
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('stg_feature_audit__gathered_rows')
        rows: []
      - input: ref('stg_feature_audit__binary_rows')
        format: sql
        rows: |
          select
            *, 'log.csv' as source_file, 'm' as model_name, 'v' as model_version, 'd' as dataset, 's' as segment,
            null::timestamp as logged_time, null::timestamp as slice_start, null::timestamp as period_start,
            null::text as logged_type, null::text as logged_label, null::text as logged_prediction,
            null::text as unreadable_cell, null::text as contribution_problem, null::text as label_problem,
            null::text as base_value_column, null::double as probability, 0e0 as base_value, false as is_contested,
            'positive' as predicted_class, 1e0 as toward_positive, 1e0 as total, 1e0 as margin, 'sum' as margin_source,
            0.7e0 as margin_probability, 0e0 as threshold_margin,
            ['income'] as feature_names, ['income'] as grouped_names, [1e0] as grouped_contributions
          from (values
            ('1', 'positive', 1e0, false, null), ('2', null, null, false, null), ('3', 'positive', 0e0, false, null),
            ('4', 'positive', 1e0, true, null), ('5', 'positive', 1e0, false, 'it is bad')
          ) as example (prediction_id, true_class, weight, is_duplicate, task_problem)
    expect:
      format: csv
      rows: |
        status,weight,rejection
        labelled,1,
        pending,1,
        weightless,0,
        duplicate,1,
        rejected,1,"log.csv, prediction_id 5: it is bad."
