models:
  - name: int_feature_audit__current_sums
    description: >
      The prediction sums of the batches that passed the gate, each with its slice and whether its log remains.
