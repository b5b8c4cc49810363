exposures:
  - name: feature_audit_dashboard
    label: Feature audit dashboard
    type: dashboard
    description: >
      One HTML file that works offline: incidents, the features to drop, and everything about each feature.
      Render it with `python -m feature_audit.dashboard <duckdb file> <output.html>`.
    owner:
      name: feature_audit
    # Naming the package keeps a user's model of the same name from capturing the ref.
    depends_on:
      - ref('feature_audit', 'feature_alerts')
      - ref('feature_audit', 'feature_class_scores')
      - ref('feature_audit', 'feature_comparisons')
      - ref('feature_audit', 'feature_incidents')
      - ref('feature_audit', 'feature_score_history')
      - ref('feature_audit', 'feature_scores')
      - ref('feature_audit', 'feature_segment_scores')
      - ref('feature_audit', 'feature_selection')
      - ref('feature_audit', 'feature_value_scores')
      - ref('feature_audit', 'harmful_predictions')
      - ref('feature_audit', 'incident_predictions')
      - ref('feature_audit', 'input_audit')
      - ref('feature_audit', 'model_performance')
      - ref('feature_audit', 'unjudged_gates')
      - ref('feature_audit', 'unstable_features')
