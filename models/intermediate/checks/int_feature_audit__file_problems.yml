models:
  - name: int_feature_audit__file_problems
    description: Files that were read without their header.
