models:
  - name: stg_feature_audit__deliveries
    description: >
      What the log holds, read without its contributions. One row per file, model, version, dataset, segment and
      slice. Unchanged files are not read again.
    columns:
      - name: source_file
        description: The file or relation that holds the row.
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
      - name: row_count
        description: Rows, unweighted.
      - name: labelled_count
        description: Rows with a label or an outcome.
      - name: filled_count
        description: Rows with an id, an outcome, a prediction or a probability.
      - name: stamped_count
        description: Rows with a loaded_at.
      - name: weighted_count
        description: Rows whose weight is not 1.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: base_value_column
        description: The column that was read as the base value.
      - name: least_other_label
        description: The least label that is not the positive one. Two such values mean a third class.
      - name: greatest_other_label
        description: The greatest label that is not the positive one. Two such values mean a third class.
      - name: least_other_logged_prediction
        description: The least prediction that is not the positive one. Two such values mean a third class.
      - name: greatest_other_logged_prediction
        description: The greatest prediction that is not the positive one. Two such values mean a third class.
      - name: digest
        description: An order-free hash of everything in the rows but their contributions.
      - name: is_long
        description: Whether a row is one contribution, not one prediction.
      - name: file_stamp
        description: The file's size and time.
      - name: context
        description: A hash of the settings and labels under which the file was listed.
