models:
  - name: int_feature_audit__versions
    description: The order of a model's versions, and which are in use. One row per model, version and dataset.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: version_number
        description: 1 is the version first seen. Those first seen in the same period go in natural order.
      - name: dataset_predictions
        description: The dataset's labelled predictions, over all versions.
      - name: is_newest_version
        description: >
          Whether this is the model's newest version that has not been rolled back. The CI gates look only at it.
      - name: live_period_start
        description: The latest period, where the version is still in use on the dataset.
