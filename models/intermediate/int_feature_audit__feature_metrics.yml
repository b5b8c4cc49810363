models:
  - name: int_feature_audit__feature_metrics
    description: >
      Every metric, computed once for all marts. One row per model, version, dataset and feature: overall, per period
      and per segment.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: scope
        description: '`overall`, `period` or `segment`.'
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: segment
        description: The slice of the population.
      - name: feature
        description: The feature's name, or its group's.
      - name: score
        description: Mean help over the feature's hits, weighted by outcome. Negative means harm. NULL without a hit.
      - name: score_rank
        description: 1 is the worst score. Features without a score come last, and ties go by name.
      - name: verdict
        description: >
          `harmful` or `helpful` where loss_reduction (balanced_score without a margin) differs from 0 at 95%,
          corrected for the number of features. `idle` under 1% of the mean importance. Else `inconclusive`.
      - name: score_stderr
        description: The standard error of score. NULL with fewer than two hits, or where feature_score is overridden.
      - name: hits
        description: >
          Contributions of at least feature_audit_min_contribution in size, on labelled predictions. Weighted.
      - name: predictions
        description: Labelled predictions. Weighted.
      - name: importance
        description: Mean absolute contribution over labelled predictions, with no cutoff.
      - name: balanced_score
        description: >
          Mean help on positives plus mean help on negatives, halved, with no cutoff. NULL unless both classes occur.
      - name: balanced_score_stderr
        description: The standard error of balanced_score.
      - name: loss_reduction
        description: >
          How much lower the mean log loss is with the feature's contribution than without. NULL without a margin.
      - name: loss_reduction_stderr
        description: The standard error of loss_reduction.
      - name: fp_caused
        description: False positives that would be right without the feature's contribution. NULL without a margin.
      - name: fn_caused
        description: False negatives that would be right without the feature's contribution. NULL without a margin.
      - name: fp_prevented
        description: >
          True negatives that would be false positives without the feature's contribution. NULL without a margin.
      - name: fn_prevented
        description: >
          True positives that would be false negatives without the feature's contribution. NULL without a margin.
      - name: tp_score
        description: Mean help over the hits on true positives. NULL with no such hit.
      - name: fp_score
        description: Mean help over the hits on false positives. NULL with no such hit.
      - name: tn_score
        description: Mean help over the hits on true negatives. NULL with no such hit.
      - name: fn_score
        description: Mean help over the hits on false negatives. NULL with no such hit.
      - name: true_false_ratio
        description: Hits on right predictions per hit on wrong ones. NULL with no hit on a wrong one.
      - name: contrib_std
        description: The sample standard deviation of help over hits. NULL with fewer than two.
      - name: min_contrib
        description: The least help among hits.
      - name: max_contrib
        description: The greatest help among hits.
      - name: harm_share
        description: The share of all absolute contribution that harms, with no cutoff.
      - name: tp_help
        description: Help summed over the hits on true positives.
      - name: fp_help
        description: Help summed over the hits on false positives.
      - name: tn_help
        description: Help summed over the hits on true negatives.
      - name: fn_help
        description: Help summed over the hits on false negatives.
      - name: tp_hits
        description: Hits on true positives.
      - name: fp_hits
        description: Hits on false positives.
      - name: tn_hits
        description: Hits on true negatives.
      - name: fn_hits
        description: Hits on false negatives.
      - name: tp_predictions
        description: The model's true positives.
      - name: fp_predictions
        description: The model's false positives.
      - name: tn_predictions
        description: The model's true negatives.
      - name: fn_predictions
        description: The model's false negatives.
      - name: positive_mean
        description: Mean contribution over actual positives.
      - name: positive_mean_stderr
        description: The standard error of positive_mean.
      - name: positive_size
        description: Mean absolute contribution over actual positives.
      - name: positive_size_stderr
        description: The standard error of positive_size.
      - name: negative_mean
        description: Mean contribution over actual negatives.
      - name: negative_mean_stderr
        description: The standard error of negative_mean.
      - name: negative_size
        description: Mean absolute contribution over actual negatives.
      - name: negative_size_stderr
        description: The standard error of negative_size.
      - name: all_mean
        description: Mean contribution over all predictions, labelled or not.
      - name: all_mean_stderr
        description: The standard error of all_mean.
      - name: all_size
        description: Mean absolute contribution over all predictions, labelled or not.
      - name: all_size_stderr
        description: The standard error of all_size.
      - name: positive_loss_reduction
        description: Mean loss reduction over actual positives.
      - name: positive_loss_reduction_stderr
        description: The standard error of positive_loss_reduction.
      - name: negative_loss_reduction
        description: Mean loss reduction over actual negatives.
      - name: negative_loss_reduction_stderr
        description: The standard error of negative_loss_reduction.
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
      # They test the project as it ships. In a user's build they would only cost time, or clash with edits.
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    overrides:
      macros:
        feature_audit.outcome_weights: {TP: 1, FP: 3, TN: 1, FN: 1}
    given:
      - input: ref('int_feature_audit__problems')
        rows: []
      - input: ref('int_feature_audit__scope_totals')
        rows:
          - {model_name: m, model_version: v, dataset: d, scope: overall}
      - input: ref('int_feature_audit__feature_totals')
        format: csv
        rows: |
          model_name,model_version,dataset,scope,feature,tp_hits,tp_help,fp_hits,fp_help,tn_hits,tn_help,fn_hits,fn_help
          m,v,d,overall,mixed,4,3,1,-0.5,1,0.5,0,0
          m,v,d,overall,only_wrong,0,0,2,-1,0,0,0,0
          m,v,d,overall,never_hits,0,0,0,0,0,0,0,0
    expect:
      rows:
        # (3 - 3 × 0.5 + 0.5) ÷ (4 + 3 + 1)
        - {feature: mixed, score: 0.25, fp_score: -0.5, fn_score: null, true_false_ratio: 5, score_rank: 2}
        - {feature: only_wrong, score: -0.5, fp_score: -0.5, fn_score: null, true_false_ratio: 0, score_rank: 1}
        - {feature: never_hits, score: null, fp_score: null, fn_score: null, true_false_ratio: null, score_rank: 3}

  - name: means_without_a_cutoff_divide_by_every_prediction
    model: int_feature_audit__feature_metrics
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('int_feature_audit__problems')
        rows: []
      - input: ref('int_feature_audit__scope_totals')
        rows:
          - {model_name: m, model_version: v, dataset: d, scope: overall, positive_w: 2, negative_w: 6}
      - input: ref('int_feature_audit__feature_totals')
        format: csv
        # Contributions of 1 and 2 on the two positives, and of 1 and -4 on two of the six negatives.
        rows: |
          model_name,model_version,dataset,scope,feature,positive_w_mean,positive_w_size,negative_w_mean,negative_w_size
          m,v,d,overall,helping,3,3,-3,5
    expect:
      rows:
        - {importance: 1, harm_share: 0.125, balanced_score: 1}
