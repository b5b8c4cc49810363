models:
  - name: int_feature_audit__value_weights
    description: >
      Each range's labelled outcomes, with the two weights under which the model's calibration cannot pass for harm.
