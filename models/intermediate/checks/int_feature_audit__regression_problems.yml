models:
  - name: int_feature_audit__regression_problems
    description: A regressor's contributions that do not add up to its predictions, with the likely cause.
