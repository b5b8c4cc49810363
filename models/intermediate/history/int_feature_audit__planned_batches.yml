models:
  - name: int_feature_audit__planned_batches
    description: The batches that the history should have after this run. One row per model, version, dataset and slice.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: day_start
        description: The day of the slice. Days freeze as a whole.
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: fingerprint
        description: A hash of the deliveries and settings that the batch stands for.
      - name: settings
        description: The settings that the statistics depend on, as JSON.
      - name: is_demo
        description: Whether the batch is from the demo log.
      - name: is_frozen
        description: Whether the batch is kept even if its logs change or expire.
      - name: is_kept
        description: Whether the stored batch stays, whatever the log holds.
      - name: is_settled
        description: Whether the day passed the checks for good when it froze.
      - name: is_reopened
        description: Whether a frozen day is to be replaced from its log.
      - name: is_scannable
        description: Whether the log still holds the rows of the batch.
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
      - name: is_day_changed
        description: Whether a frozen day's log is there, and differs from what was frozen.
      - name: day_late_row_count
        description: At least this many rows or labels came after the day froze.
      - name: day_expired_row_count
        description: Rows that the day lost while it was not frozen.
      - name: day_newly_expired_row_count
        description: Those of them that this run found missing.
