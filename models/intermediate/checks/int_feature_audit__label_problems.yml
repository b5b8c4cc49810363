models:
  - name: int_feature_audit__label_problems
    description: Labels kept apart that could belong to more than one prediction.
