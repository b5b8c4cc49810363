models:
  - name: int_feature_audit__margin_bases
    description: >
      Which margin serves, and the range in which the decision changes. One row per batch and source of the margin.
