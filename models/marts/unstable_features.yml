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
      - name: worst_value
        description: >
          The range or category where the feature adds the most loss, a significant one first. NULL where none adds any,
          as in a log without values.
      - name: worst_value_is_significant
        description: Whether that harm is beyond noise, given that every range or category was searched.
      - name: worst_value_share_of_harm
        description: The share of the feature's negative help that lies there.
      - name: worst_value_share_of_predictions
        description: The share of the labelled predictions that lies there.
      - name: worst_value_errors_caused
        description: The errors there that would be right without the feature.
      - name: worst_value_errors_prevented
        description: The right predictions there that would be errors without it.
      - name: worst_segment
        description: >
          The segment where the feature adds the most loss, a significant one first. NULL where none adds any, or there
          is only one.
      - name: worst_segment_is_significant
        description: Whether that harm is beyond noise, given that every segment was searched.
      - name: worst_segment_share_of_harm
        description: The share of the feature's negative help that lies there.
      - name: worst_segment_share_of_predictions
        description: The share of the labelled predictions that lies there.
      - name: worst_segment_errors_caused
        description: The errors there that would be right without the feature.
      - name: worst_segment_errors_prevented
        description: The right predictions there that would be errors without it.
      - name: potential
        description: >
          The benefit that the feature would gain, per prediction, if it were silent where it is worst. NULL unless that
          harm is significant and concentrated.
      - name: potential_rank
        description: 1 is the highest potential. Features without any follow, by std_rank.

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
          model_name,model_version,dataset,scope,feature,predictions,max_contrib,min_contrib,lowest_help,contrib_std
          m,v,d,overall,harms,100,0.5,-0.25,-0.25,0.25
          m,v,d,overall,idles,100,2,0.5,0,0.5
          m,v,d,overall,steady,100,2,0.5,0.5,0.5
          m,v,d,overall,weak,100,0.2,-0.25,-0.25,0.125
      - input: ref('int_feature_audit__worst_parts')
        format: sql
        rows: |
          select
            'm' as model_name, 'v' as model_version, 'd' as dataset, 'value' as scope, 'harms' as feature, '1 to 5' as part,
            -5e0 as total_benefit, true as is_significant, true as is_concentrated,
            0.5e0 as share_of_harm, 0.1e0 as share_of_predictions, 3e0 as errors_caused, 1e0 as errors_prevented
    expect:
      rows:
        - {feature: harms, kind: sometimes_harmful, std_rank: 2, worst_value: 1 to 5, potential: 0.05, potential_rank: 1}
        - {feature: idles, kind: sometimes_idle, std_rank: 1, worst_value: null, potential: null, potential_rank: 2}
