models:
  - name: int_feature_audit__class_gaps
    description: >
      One row per model, version, dataset and feature: how its contributions differ between the classes, which is the
      direction that a change in class balance moves them in. Predicted classes stand in until each true class has 30
      labels.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: mean_class_gap
        description: The mean contribution on positives, less that on negatives.
      - name: size_class_gap
        description: The same for the mean absolute contribution.
      - name: feature
        description: The feature's name, or its group's.
