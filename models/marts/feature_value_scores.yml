models:
  - name: feature_value_scores
    description: >
      At which raw values a feature helps and harms. One row per model, version, dataset, feature and range or category.
      Empty for a log without values.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: value_label
        description: A range such as `54 to 180`, a single number, a category's text, `(other)` or `(missing)`.
      - name: value_kind
        description: >
          `range`, `category`, `other` for the rarer categories together, or `missing`.
      - name: value_low
        description: The least value in a range. NULL for the other kinds.
      - name: value_high
        description: The greatest value in a range.
      - name: value_order
        description: Ranges from low to high, then categories from the commonest down, other and missing.
      - name: score
        description: '{{ doc("feature_audit_score") }}'
      - name: verdict
        description: >
          `harmful` or `helpful` where the benefit differs from 0 at 95%, corrected for the model's number of ranges.
          Harm must also reach 2% of the model's loss. `idle` where every contribution is 0. Else, or without a margin,
          `inconclusive`.
      - name: benefit
        description: >
          loss_reduction at the calibration that the model has outside its worst range. Negative means harm. NULL
          without a margin.
      - name: benefit_stderr
        description: '{{ doc("feature_audit_benefit_stderr") }}'
      - name: hits
        description: '{{ doc("feature_audit_hits") }}'
      - name: predictions
        description: '{{ doc("feature_audit_predictions") }}'
      - name: importance
        description: '{{ doc("feature_audit_importance") }}'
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
