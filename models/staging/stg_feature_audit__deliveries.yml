models:
  - name: stg_feature_audit__deliveries
    description: >
      What the log holds. One row per file, model, version, dataset and slice. What is unchanged is not read again.
    columns:
      - name: source_file
        description: The file or relation that holds the row.
      - name: table_file
        description: In a large table on Trino or Spark, the path of the file that holds the row.
      - name: table_file_version
        description: What changes when that file is overwritten.
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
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
      - name: segment_count
        description: How many segments the rows are in, which sizes a chunk of the scan.
      - name: has_weights
        description: Whether any row has a weight other than 1.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: first_delivered_at
        description: The earliest loaded_at, or else the file's time.
      - name: last_delivered_at
        description: The latest loaded_at, or else the file's time.
      - name: has_unique_ids
        description: Whether it is known that no id repeats among these rows. Only text files are checked here.
      - name: least_other_label
        description: The least label that is not the positive one. Two such values mean a third class.
      - name: greatest_other_label
        description: The greatest label that is not the positive one. Two such values mean a third class.
      - name: least_other_prediction
        description: The least prediction that is not the positive one. Two such values mean a third class.
      - name: greatest_other_prediction
        description: The greatest prediction that is not the positive one. Two such values mean a third class.
      - name: row_digest
        description: An order-free hash of everything in the rows but their contributions.
      - name: change_digest
        description: In a relation, a hash of the rows' loaded_at and labels, by which the next run finds the slices that changed.
      - name: stamp
        description: >
          Changes when the contributions may have: the file's stamp, a checksum, or this run's id.
      - name: is_long
        description: Whether a row is one contribution or one class, not one prediction.
      - name: listing_version
        description: A hash of the SQL and the labels under which the rows were listed.
