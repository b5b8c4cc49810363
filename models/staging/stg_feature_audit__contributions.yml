models:
  - name: stg_feature_audit__contributions
    description: One row per contribution, as help, and one without a feature for each prediction's total.
    columns:
      - name: cell_hash
        description: A hash of model, version, dataset, segment and slice.
      - name: state
        description: Status, predicted class, margin source and has_base_value, packed into one number.
      - name: reference
        description: The prediction's id, or for a rejected row its message.
      - name: weight
        description: The row's weight.
      - name: feature
        description: The feature's name. NULL on the row that describes whole predictions.
      - name: help
        description: The contribution, turned so that negative means harm.
      - name: harm_order
        description: Help plus a tiny tie-breaker.
      - name: effect
        description: The contribution's loss reduction. On the row without a feature, the probability.
      - name: is_decisive
        description: Whether the decision would change without the contribution.
