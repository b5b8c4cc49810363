models:
  - name: stg_feature_audit__grouped_values
    description: >
      The rows with a raw value for each group of features. That of a one-hot group is its category.
