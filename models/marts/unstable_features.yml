models:
  - name: unstable_features
    description: >
      Features that help strongly on some predictions, and little or not at all on others. A ranking, not a verdict.
      One row per model, version, dataset and such feature.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: contrib_std
        description: '{{ doc("feature_audit_contrib_std") }}'
      - name: min_contrib
        description: '{{ doc("feature_audit_min_contrib") }}'
      - name: max_contrib
        description: '{{ doc("feature_audit_max_contrib") }}'
      - name: lowest_help
        description: The least help with no cutoff. An absent value counts as 0.
      - name: harm_share
        description: '{{ doc("feature_audit_harm_share") }}'
      - name: hits
        description: '{{ doc("feature_audit_hits") }}'
      - name: kind
        description: '`sometimes_harmful` where min_contrib is under feature_audit_unstable_low, else `sometimes_idle`.'
      - name: std_rank
        description: 1 is the highest contrib_std.
