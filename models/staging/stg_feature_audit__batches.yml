models:
  - name: stg_feature_audit__batches
    description: >
      The plan for this run. One row per slice, with the batch of statistics that is or will be current for it.
    columns:
      - name: slice_start
        description: The start of the day (the hour, for hourly periods), which is the unit of storage.
      - name: needs_scan
        description: Whether this run scans the slice.
      - name: was_frozen
        description: Whether an earlier run froze the slice.
      - name: batch_id
        description: Identifies one scan of one slice.
      - name: is_frozen
        description: Whether the batch is kept even if its logs change or expire.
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
      - name: late_row_count
        description: Rows or labels that arrived after the slice froze.
      - name: late_member
        description: A model, version and dataset that is new on a frozen slice, which can no longer be scanned.
