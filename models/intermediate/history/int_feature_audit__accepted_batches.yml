models:
  - name: int_feature_audit__accepted_batches
    description: >
      The record of the stored history: one row per batch, as the last accepted run listed them. It is created
      upstream of the plan, and the gate writes it. Back it up with int_feature_audit__statistics.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: batch_id
        description: Identifies one scan of one model, version, dataset and slice. NULL for a day that has expired.
      - name: fingerprint
        description: A hash of the deliveries and settings that the batch stands for.
      - name: settings
        description: The settings that the statistics depend on, as JSON.
      - name: is_demo
        description: Whether the batch is from the demo log.
      - name: is_frozen
        description: Whether the batch is kept even if its logs change or expire.
      - name: row_count
        description: Rows, unweighted.
      - name: labelled_count
        description: Rows with a label or an outcome.
      - name: row_digest
        description: An order-free hash of everything in the rows but their contributions.
      - name: first_predicted_at
        description: The earliest timestamp, which orders versions.
      - name: last_delivered_at
        description: The latest loaded_at, or else the file's time.
      - name: day_expired_row_count
        description: Rows that the day lost while it was not frozen.
      - name: format_version
        description: The version of the stored format.
      - name: batch_count
        description: How many rows that run wrote, which shows whether all of them are there.
      - name: accepted_at
        description: When the run that accepted the batch started.
      - name: run_id
        description: The dbt invocation that wrote the row.
