models:
  - name: int_feature_audit__accepted_batches
    description: The batches that passed the checks. One row per batch, and another when it freezes.
    columns:
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: fingerprint
        description: A digest of the period's deliveries when it was scanned.
      - name: settings
        description: The settings that the statistics depend on, as JSON.
      - name: format_version
        description: The version of the stored format.
      - name: row_count
        description: Rows, unweighted.
      - name: labelled_count
        description: Rows with a label or an outcome.
      - name: is_frozen
        description: Whether the batch is kept even if its logs change or expire.
      - name: accepted_at
        description: When the run that accepted the batch started.
      - name: batch_id
        description: Identifies one scan of one slice.
