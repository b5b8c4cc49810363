models:
  - name: int_feature_audit__calibration
    description: >
      How the probabilities compare with the labels, and the class balance at which they would agree. One row per
      labelled scope.
