models:
  - name: int_feature_audit__signals
    description: >
      What each feature tells about the label beside the rest of the margin. One row per model, version, dataset and
      feature.
