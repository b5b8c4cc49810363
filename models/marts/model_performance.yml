models:
  - name: model_performance
    description: How the model did. One row per model, version, dataset and period.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: period_start
        description: '{{ doc("feature_audit_period_start") }}'
      - name: predictions
        description: '{{ doc("feature_audit_predictions") }}'
      - name: pending_predictions
        description: Predictions without a label yet. Weighted.
      - name: tp
        description: True positives. Weighted.
      - name: fp
        description: False positives. Weighted.
      - name: tn
        description: True negatives. Weighted.
      - name: fn
        description: False negatives. Weighted.
      - name: over_predictions
        description: A regressor's predictions above the label. Weighted.
      - name: under_predictions
        description: A regressor's predictions at or below the label. Weighted.
      - name: mean_loss
        description: The mean log loss, or a regressor's mean squared error. NULL without a margin.
      - name: mean_absolute_error
        description: A regressor's mean absolute error.
      - name: bias
        description: A regressor's mean of the prediction less the label.
      - name: precision
        description: tp ÷ (tp + fp).
      - name: recall
        description: tp ÷ (tp + fn).
      - name: accuracy
        description: The share of a classifier's labelled predictions that are right.
      - name: label_coverage
        description: The share of predictions that have a label.
      - name: is_provisional
        description: >
          Whether over a fifth of the labels are missing, and those that have come are too few for an incident to rest
          on: under 30, or under 80% of those expected. The period's scores can then still change much.
      - name: mean_probability
        description: The mean probability over the labelled predictions that have one. Weighted.
      - name: positive_share
        description: The share of actual positives among those predictions. Weighted.
      - name: calibration
        description: >
          `too_high` or `too_low` where mean_probability is off positive_share by over 3 standard errors and a tenth of
          the rarer class's share. Else `fits`. NULL under 30 predictions.
      - name: attribution_ndcg
        description: >
          How well the period's ranking by mean absolute contribution agrees with that of the periods before it, as
          SageMaker Clarify defines it. 1 is the same order. NULL for the first period.
      - name: version_number
        description: 1 is the model's first version. Those first seen in the same period go in natural order, v2 before v10.
