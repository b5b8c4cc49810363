models:
  - name: int_feature_audit__episodes
    description: >
      When an incident opens and closes. One row per model, version, dataset, feature and period in which one is not
      closed.
