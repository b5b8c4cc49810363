models:
  - name: stg_feature_audit__deduplicated
    description: The log's rows, with repeated deliveries marked.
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
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: logged_type
        description: The log's outcome, in upper case.
      - name: logged_label
        description: The log's own label.
      - name: logged_prediction
        description: The log's predicted class.
      - name: late_label
        description: The label from the table of labels.
      - name: probability
        description: The probability of the positive class.
      - name: weight
        description: The row's weight.
      - name: base_value
        description: The bias term, where a column holds it.
      - name: feature_names
        description: The features, in the order of feature_values.
      - name: feature_values
        description: The contributions as logged. NULL is an absent value.
      - name: unreadable_cell
        description: Describes a time or number that cannot be read, or NULL.
      - name: label_problem
        description: Why that label cannot be used, or NULL.
      - name: contribution_problem
        description: Why the contributions cannot be read, or NULL.
      - name: is_duplicate
        description: Whether another delivery of the prediction counts in place of this one.
      - name: is_contested
        description: Whether the prediction's latest deliveries differ.
