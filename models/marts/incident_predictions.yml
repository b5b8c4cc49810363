models:
  - name: incident_predictions
    description: >
      The five predictions that a feature hurt most during each of its incidents. One row per incident and prediction.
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
      - name: opened_at
        description: Which of the feature's rows in feature_incidents.
      - name: prediction_id
        description: The prediction's id, as text.
      - name: period_start
        description: '{{ doc("feature_audit_period_start") }}'
      - name: segment
        description: '{{ doc("feature_audit_segment") }}'
      - name: outcome
        description: As in harmful_predictions.
      - name: help
        description: The contribution, turned so that negative means harm.
      - name: harm_rank
        description: 1 is the prediction that the feature hurt most in the incident.
