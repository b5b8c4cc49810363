models:
  - name: int_feature_audit__calibration
    description: >
      How a binary classifier's probabilities compare with the labels. One row per labelled scope.
