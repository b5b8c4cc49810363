models:
  - name: int_feature_audit__rejections
    description: The messages that the scan kept about rejected rows. One row per batch and message.
