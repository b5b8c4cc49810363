models:
  - name: int_feature_audit__multiclass_problems
    description: Signs that a multiclass log lacks a class or some contributions, or is not as declared. One row per problem.
