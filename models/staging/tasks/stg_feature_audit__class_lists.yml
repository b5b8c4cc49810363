models:
  - name: stg_feature_audit__class_lists
    description: One row per prediction of a multiclass log, with a list of contributions for each class, all in one order.
