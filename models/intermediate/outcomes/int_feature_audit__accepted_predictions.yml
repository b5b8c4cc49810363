models:
  - name: int_feature_audit__accepted_predictions
    description: The prediction sums that passed the gate.
