models:
  - name: harmful_predictions
    description: >
      The five predictions that each feature hurt most. One row per model, version, dataset, feature and prediction.
      Empty for a log without ids.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: prediction_id
        description: The prediction's id, as text.
      - name: period_start
        description: '{{ doc("feature_audit_period_start") }}'
      - name: segment
        description: '{{ doc("feature_audit_segment") }}'
      - name: outcome
        description: TP, FP, TN or FN.
      - name: help
        description: The contribution, turned so that negative means harm.
      - name: harm_rank
        description: 1 is the prediction that the feature hurt most.
      - name: contribution
        description: The contribution, pointing toward the positive class.
