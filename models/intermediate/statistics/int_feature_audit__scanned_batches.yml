models:
  - name: int_feature_audit__scanned_batches
    description: >
      int_feature_audit__planned_batches, with each one's `batch_id`, `prediction_count`, and whether it
      `was_accepted` before.
