models:
  - name: stg_feature_audit__predicted_class_rows
    description: Each row of a multiclass log that explains only the predicted class, or why it cannot be used.
