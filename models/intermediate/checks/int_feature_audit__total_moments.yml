models:
  - name: int_feature_audit__total_moments
    description: >
      How the sum of a prediction's contributions is distributed, for the sign and units guards. One row per model,
      version, dataset, status, predicted class and margin source, for each period and for all together.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: margin_source
        description: >
          Where the margin comes from: `probability`, `base_value`, or the `sum` of a map that may hold the bias.
      - name: has_margin
        description: Whether the predictions have a margin.
      - name: true_class
        description: The true class. NULL without a label.
      - name: is_predicted_positive
        description: The predicted class.
      - name: in_period
        description: Names the period for a message. Empty for all periods together.
      - name: has_every_feature
        description: Whether every prediction logs every feature, as a top-k log does not.
      - name: sample_size
        description: The effective number of predictions.
      - name: mean_total
        description: The mean total of a prediction.
      - name: mean_total_sq
        description: The mean of its square.
      - name: mean_probability
        description: The mean probability.
      - name: mean_probability_sq
        description: The mean of its square.
      - name: mean_product
        description: The mean of total × probability.
      - name: min_total
        description: The least total of a prediction.
      - name: max_total
        description: The greatest total of a prediction.
      - name: subject
        description: Names the predictions for a message.
      - name: total_variance
        description: The variance of the totals.
      - name: probability_variance
        description: The variance of the probabilities.
      - name: covariance
        description: Their covariance.
