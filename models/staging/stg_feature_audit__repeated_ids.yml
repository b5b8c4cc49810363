models:
  - name: stg_feature_audit__repeated_ids
    description: The predictions that the slices to scan hold more than once. One row per period and identity.
    columns:
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: identity_hash
        description: A hash of model, version, dataset, period and id.
