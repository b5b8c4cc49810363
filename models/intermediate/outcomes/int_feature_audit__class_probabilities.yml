models:
  - name: int_feature_audit__class_probabilities
    description: The summed probability that a classifier gave to each class. One row per labelled cell and class.
