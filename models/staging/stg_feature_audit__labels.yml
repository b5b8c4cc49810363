models:
  - name: stg_feature_audit__labels
    description: >
      The labels that are kept apart from the log. One row per prediction id, with its latest label. As the first
      model, it also checks the settings.
    columns:
      - name: prediction_id
        description: The prediction's id, as text.
      - name: label
        description: The latest label, in lower case, with true as 1.
      - name: problem
        description: Why the id's label cannot be used, or NULL.
