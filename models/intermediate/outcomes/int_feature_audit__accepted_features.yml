models:
  - name: int_feature_audit__accepted_features
    description: The features' statistics that passed the gate, with `has_margin`.
