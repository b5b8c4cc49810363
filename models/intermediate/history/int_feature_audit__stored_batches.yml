models:
  - name: int_feature_audit__stored_batches
    description: The rows of int_feature_audit__accepted_batches that are in force.
