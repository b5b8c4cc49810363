models:
  - name: stg_feature_audit__log_rows
    description: >
      The log's rows in the slices to scan, typed and with their contributions as two lists. Nothing after this knows
      the input's shape.
    columns:
      - name: source_file
        description: The file or relation that holds the row.
      - name: predicted_at
        description: When the prediction was made, in UTC.
      - name: loaded_at
        description: When the row was delivered, in UTC.
      - name: unreadable_cell
        description: Describes a time or number that cannot be read, or NULL.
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
      - name: feature_names
        description: The features, in the order of feature_values.
      - name: feature_values
        description: The contributions as logged. NULL is an absent value.
      - name: contribution_problem
        description: Why the contributions cannot be read, or NULL.
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: late_label
        description: The label from the table of labels.
      - name: label_problem
        description: Why that label cannot be used, or NULL.
