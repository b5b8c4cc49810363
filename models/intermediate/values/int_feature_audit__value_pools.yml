models:
  - name: int_feature_audit__value_pools
    description: >
      Which batches have their raw values cut in the same way. One row per current batch.
