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

unit_tests:
  - name: strong_features_that_sometimes_harm_or_idle_are_unstable
    model: unstable_features
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    overrides:
      vars: {feature_audit_unstable_high: 0.2, feature_audit_unstable_low: 0.02}
    given:
      - input: ref('int_feature_audit__feature_metrics')
        format: csv
        rows: |
          scope,feature,max_contrib,min_contrib,lowest_help,contrib_std
          overall,harms,0.5,-0.25,-0.25,0.25
          overall,idles,2,0.5,0,0.5
          overall,steady,2,0.5,0.5,0.5
          overall,weak,0.2,-0.25,-0.25,0.125
    expect:
      rows:
        - {feature: harms, kind: sometimes_harmful, std_rank: 2}
        - {feature: idles, kind: sometimes_idle, std_rank: 1}
