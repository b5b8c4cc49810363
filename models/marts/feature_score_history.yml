models:
  - name: feature_score_history
    description: >
      The metrics of feature_scores over time. One row per model, version, dataset, period and feature that the period
      logs.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: period_start
        description: '{{ doc("feature_audit_period_start") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: score
        description: '{{ doc("feature_audit_score") }}'
      - name: score_rank
        description: '{{ doc("feature_audit_score_rank") }}'
      - name: verdict
        description: '{{ doc("feature_audit_verdict") }}'
      - name: verdict_rank
        description: '{{ doc("feature_audit_verdict_rank") }}'
      - name: benefit
        description: '{{ doc("feature_audit_benefit") }}'
      - name: benefit_stderr
        description: '{{ doc("feature_audit_benefit_stderr") }}'
      - name: benefit_measure
        description: '{{ doc("feature_audit_benefit_measure") }}'
      - name: score_stderr
        description: '{{ doc("feature_audit_score_stderr") }}'
      - name: hits
        description: '{{ doc("feature_audit_hits") }}'
      - name: predictions
        description: '{{ doc("feature_audit_predictions") }}'
      - name: importance
        description: '{{ doc("feature_audit_importance") }}'
      - name: balanced_score
        description: '{{ doc("feature_audit_balanced_score") }}'
      - name: balanced_score_stderr
        description: '{{ doc("feature_audit_balanced_score_stderr") }}'
      - name: loss_reduction
        description: '{{ doc("feature_audit_loss_reduction") }}'
      - name: loss_reduction_stderr
        description: '{{ doc("feature_audit_loss_reduction_stderr") }}'
      - name: fp_caused
        description: '{{ doc("feature_audit_fp_caused") }}'
      - name: fn_caused
        description: '{{ doc("feature_audit_fn_caused") }}'
      - name: fp_prevented
        description: '{{ doc("feature_audit_fp_prevented") }}'
      - name: fn_prevented
        description: '{{ doc("feature_audit_fn_prevented") }}'
      - name: net_errors_prevented
        description: '{{ doc("feature_audit_net_errors_prevented") }}'
      - name: tp_score
        description: '{{ doc("feature_audit_tp_score") }}'
      - name: fp_score
        description: '{{ doc("feature_audit_fp_score") }}'
      - name: tn_score
        description: '{{ doc("feature_audit_tn_score") }}'
      - name: fn_score
        description: '{{ doc("feature_audit_fn_score") }}'
      - name: errors_caused
        description: '{{ doc("feature_audit_errors_caused") }}'
      - name: errors_prevented
        description: '{{ doc("feature_audit_errors_prevented") }}'
      - name: over_score
        description: '{{ doc("feature_audit_over_score") }}'
      - name: over_help
        description: '{{ doc("feature_audit_over_help") }}'
      - name: over_hits
        description: '{{ doc("feature_audit_over_hits") }}'
      - name: under_score
        description: '{{ doc("feature_audit_under_score") }}'
      - name: under_help
        description: '{{ doc("feature_audit_under_help") }}'
      - name: under_hits
        description: '{{ doc("feature_audit_under_hits") }}'
      - name: true_false_ratio
        description: '{{ doc("feature_audit_true_false_ratio") }}'
      - name: contrib_std
        description: '{{ doc("feature_audit_contrib_std") }}'
      - name: min_contrib
        description: '{{ doc("feature_audit_min_contrib") }}'
      - name: max_contrib
        description: '{{ doc("feature_audit_max_contrib") }}'
      - name: harm_share
        description: '{{ doc("feature_audit_harm_share") }}'
      - name: tp_help
        description: '{{ doc("feature_audit_tp_help") }}'
      - name: fp_help
        description: '{{ doc("feature_audit_fp_help") }}'
      - name: tn_help
        description: '{{ doc("feature_audit_tn_help") }}'
      - name: fn_help
        description: '{{ doc("feature_audit_fn_help") }}'
      - name: tp_hits
        description: '{{ doc("feature_audit_tp_hits") }}'
      - name: fp_hits
        description: '{{ doc("feature_audit_fp_hits") }}'
      - name: tn_hits
        description: '{{ doc("feature_audit_tn_hits") }}'
      - name: fn_hits
        description: '{{ doc("feature_audit_fn_hits") }}'
      - name: tp_predictions
        description: '{{ doc("feature_audit_tp_predictions") }}'
      - name: fp_predictions
        description: '{{ doc("feature_audit_fp_predictions") }}'
      - name: tn_predictions
        description: '{{ doc("feature_audit_tn_predictions") }}'
      - name: fn_predictions
        description: '{{ doc("feature_audit_fn_predictions") }}'
      - name: contribution_size
        description: Mean absolute contribution over all predictions, with a label or without. NULL without timestamps.
