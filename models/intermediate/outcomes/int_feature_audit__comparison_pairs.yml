models:
  - name: int_feature_audit__comparison_pairs
    description: What is compared with what. One row per model, version, dataset and comparison.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: is_newest_version
        description: >
          Whether this is the model's newest version that has not been rolled back. The CI gates look only at it.
      - name: comparison
        description: >
          `version`: against the version first seen before this one. `dataset`: against the model's largest dataset.
      - name: compared_version
        description: The version on the other side.
      - name: compared_dataset
        description: The dataset on the other side.
