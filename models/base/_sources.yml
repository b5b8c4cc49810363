sources:
  - name: feature_audit
    description: What the audit reads. Vars say where each one is, so these are not tables of their own.
    tables:
      - name: log
        description: Predictions with their contributions, at feature_audit_path or in feature_audit_relation.
      - name: labels
        description: Labels that are kept apart, at feature_audit_labels_path or in feature_audit_labels_relation.
