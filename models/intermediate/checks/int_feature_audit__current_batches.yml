models:
  - name: int_feature_audit__current_batches
    description: >
      The gate: int_feature_audit__scanned_batches, built only when there is no problem. It records them as the stored
      history.
