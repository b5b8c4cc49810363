models:
  - name: stg_feature_audit__predictions
    description: >
      One row per log row, with its outcome or the reason why it is not scored, and all that can be worked out before
      unnesting.
    columns:
      - name: cell_hash
        description: A hash of model, version, dataset, segment and slice.
      - name: status
        description: >
          TP, FP, TN, FN, or why the row is not scored: pending, unsigned (pending, and its direction unknown),
          duplicate, weightless, rejected or blank.
      - name: is_predicted_positive
        description: The predicted class.
      - name: margin_source
        description: >
          Where the margin comes from: `probability`, `base_value`, or the `sum` of a map that may hold the bias.
      - name: has_base_value
        description: Whether a column holds its base value.
      - name: reference
        description: The prediction's id, or for a rejected row its message.
      - name: weight
        description: The row's weight.
      - name: toward_help
        description: The factor that turns a logged value into help.
      - name: probability
        description: The probability of the positive class.
      - name: true_margin
        description: The margin as seen from the true class.
      - name: loss
        description: The prediction's log loss.
      - name: decisive_help
        description: The help beyond which taking a contribution away changes the decision.
      - name: logged_total
        description: The base value plus all finite contributions.
      - name: feature_names
        description: The features, in the order of feature_values.
      - name: feature_values
        description: The contributions as logged. NULL is an absent value.
