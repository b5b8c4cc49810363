models:
  - name: int_feature_audit__period_means
    description: int_feature_audit__feature_classes with a column per population.
