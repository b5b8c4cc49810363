models:
  - name: stg_feature_audit__log_rows
    description: >
      Every row of the log, typed and under the names of its roles, with its contributions as two lists. Long rows
      have `feature` and `contribution` in place of the lists.
    columns:
      - name: source_file
        description: The file or relation that holds the row.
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
      - name: predicted_at
        description: When the prediction was made, in UTC.
      - name: logged_time
        description: predicted_at in the log's own type, so that a filter on it skips partitions.
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: loaded_at
        description: When the row was delivered, in UTC.
      - name: logged_type
        description: The log's outcome, in upper case.
      - name: logged_label
        description: The log's own label.
      - name: logged_prediction
        description: The log's predicted class.
      - name: probability
        description: The probability of the positive class.
      - name: weight
        description: The row's weight.
      - name: base_value
        description: The bias term, where a column holds it.
      - name: base_value_column
        description: The column that was read as the base value.
      - name: unreadable_cell
        description: Describes a time or number that cannot be read, or NULL.
      - name: contribution_problem
        description: Why the contributions cannot be read, or NULL.
      - name: feature_names
        description: The features, in the order of feature_contributions.
      - name: feature_contributions
        description: The contributions as logged. NULL is an absent value.
      - name: late_label
        description: The label from the table of labels.
      - name: label_problem
        description: Why that label cannot be used, or NULL.

unit_tests:
  - name: log_rows_are_typed_and_their_contributions_listed
    model: stg_feature_audit__log_rows
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    overrides:
      macros:
        listed_files: {name: the log, layouts: {}, folder_keys: []}
        query_rows: []
        describe_columns:
          - {name: Type, type: VARCHAR, sql: type}
          - {name: predicted_at, type: VARCHAR, sql: predicted_at}
          - {name: shap_income, type: VARCHAR, sql: shap_income}
          - {name: income, type: VARCHAR, sql: income}
    given:
      - input: ref('base_feature_audit__labels')
        rows: []
      - input: ref('base_feature_audit__log')
        format: sql
        rows: |
          select 'log.csv' as feature_audit_file, '52000' as income, * from (values
            ('tp', '2026-03-01 23:30:00', '0.6'),
            ('TN', '2026-03-02T01:30:00+02:00', '-0,2'),
            ('FP', '2026-03-02', '5e-1'),
            ('FN', '', '-0.05')
          ) as example (type, predicted_at, shap_income)
    expect:
      rows:
        - {logged_type: TP, slice_start: 2026-03-01, feature_names: '[income]', feature_contributions: '[0.6]'}
        - {logged_type: TN, slice_start: 2026-03-01, feature_names: '[income]', feature_contributions: '[-0.2]'}
        - {logged_type: FP, slice_start: 2026-03-02, feature_names: '[income]', feature_contributions: '[0.5]'}
        - {logged_type: FN, slice_start: null, feature_names: '[income]', feature_contributions: '[-0.05]'}
