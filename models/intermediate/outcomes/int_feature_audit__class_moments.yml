models:
  - name: int_feature_audit__class_moments
    description: The columns of int_feature_audit__label_moments, for a multiclass model.
