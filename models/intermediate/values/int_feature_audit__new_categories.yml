models:
  - name: int_feature_audit__new_categories
    description: >
      A feature's commonest new category in each period that has one.
