models:
  - name: int_feature_audit__margin_fits
    description: >
      Whether the logged probability is on the contributions' scale. One row per batch of 30 predictions or more, and
      one without a batch_id per model and version.
