models:
  - name: int_feature_audit__feature_metrics
    description: >
      Every metric, computed once for all marts. One row per model, version, dataset and feature: overall, per period
      and per segment. It has the columns of feature_scores, and these.
    columns:
      - name: scope
        description: >
          `overall`, `period`, `segment` or `value`, for which `segment` holds the range's label.
      - name: segment
        description: The slice of the population.
      - name: weighted_benefit
        description: The benefit, with each true class at its weight.
      - name: weighted_benefit_stderr
        description: The standard error of weighted_benefit.
      - name: weighted_loss
        description: The model's loss, with the classes mixed in the same way.
      - name: label_scale
        description: The standard deviation of a regressor's label, and 1 for a classifier.
      - name: non_zero_count
        description: Finite values other than 0, unweighted.
      - name: lowest_help
        description: The least help with no cutoff. An absent value counts as 0.
      - name: mean_importance
        description: The mean importance of the scope's features.

unit_tests:
  - name: score_weighs_outcomes_and_a_missing_one_adds_nothing
    model: int_feature_audit__feature_metrics
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    overrides:
      macros:
        feature_audit.outcome_weights: {TP: 1, FP: 3, TN: 1, FN: 1}
    given:
      - input: ref('int_feature_audit__verdicts')
        format: sql
        rows: |
          select
            'm' as model_name, 'v' as model_version, 'd' as dataset, 'overall' as scope, null::timestamp as period_start,
            null::text as segment, '' as feature, '' as verdict, '' as benefit_measure, 0 as predictions, 0 as non_zero_count,
            0 as importance, 0 as mean_importance, 0 as harm_share, 0 as benefit, 0 as benefit_stderr,
            0 as balanced_score, 0 as balanced_score_stderr, 0 as loss_reduction, 0 as loss_reduction_stderr,
            0 as weighted_benefit, 0 as weighted_benefit_stderr, 0 as weighted_loss, 1 as label_scale, 0 as help_size
      - input: ref('int_feature_audit__value_verdicts')
        format: sql
        rows: |
          select
            'm' as model_name, 'v' as model_version, 'd' as dataset, '' as feature, '' as value_label, '' as verdict,
            0 as benefit, 0 as benefit_stderr
      - input: ref('int_feature_audit__hit_scores')
        format: sql
        rows: |
          select
            *, 'm' as model_name, 'v' as model_version, 'd' as dataset, 'overall' as scope,
            null::timestamp as period_start, null::text as segment, 0 as hits, 0 as true_false_ratio,
            0 as tp_predictions, 0 as fp_predictions, 0 as tn_predictions, 0 as fn_predictions,
            0 as tp_decisive, 0 as fp_decisive, 0 as tn_decisive, 0 as fn_decisive,
            0 as right_decisive, 0 as wrong_decisive, 0 as net_decisive, false as lacks_threshold,
            0 as over_help, 0 as under_help, 0 as over_hits, 0 as under_hits, 0 as over_score, 0 as under_score,
            0 as tp_score, 0 as fp_score, 0 as tn_score, 0 as fn_score, 0 as min_contrib, 0 as max_contrib,
            0 as lowest_help, 0 as contrib_std, 0 as weighted_mean_help, 0 as weighted_mean_help_stderr
          from (values
            ('mixed', 4, 3, 1, -0.5, 1, 0.5, 0, 0),
            ('only_wrong', 0, 0, 2, -1, 0, 0, 0, 0),
            ('never_hits', 0, 0, 0, 0, 0, 0, 0, 0)
          ) as example (feature, tp_hits, tp_help, fp_hits, fp_help, tn_hits, tn_help, fn_hits, fn_help)
    expect:
      rows:
        # (3 - 3 × 0.5 + 0.5) ÷ (4 + 3 + 1)
        - {feature: mixed, score: 0.25, score_rank: 2}
        - {feature: only_wrong, score: -0.5, score_rank: 1}
        - {feature: never_hits, score: null, score_rank: 3}
