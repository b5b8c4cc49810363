models:
  - name: int_feature_audit__feature_outcomes
    description: >
      The article's table per class type: one row per scope, feature and outcome, with its hits and their summed help.
      Pending predictions have rows too, by predicted class.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: scope
        description: >
          `overall`, `period`, `segment` or `value`, for which `segment` holds the range's label.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: segment
        description: The slice of the population.
      - name: feature
        description: The feature's name, or its group's.
      - name: true_class
        description: >
          `positive` or `negative`. NULL without a label.
      - name: predicted_class
        description: >
          `positive` or `negative`.
      - name: outcome
        description: TP, FP, TN or FN. NULL without a label.
      - name: row_count
        description: Rows, unweighted.
      - name: predictions
        description: The predictions with that outcome, weighted.
      - name: w2
        description: Σ weight² of those predictions.
      - name: margin_w
        description: Σ weight of the predictions that have a margin.
      - name: margin_w2
        description: Σ weight² of the predictions that have a margin.
      - name: hit_count
        description: Hits, unweighted.
      - name: hits
        description: >
          Contributions of at least feature_audit_min_contribution in size, on labelled predictions. Weighted.
      - name: hit_help
        description: Help summed over the hits. Weighted.
      - name: hit_help_spread
        description: Σ weight × (help − its mean)², over hits.
      - name: hit_w2
        description: Σ weight² over hits.
      - name: hit_w2_help
        description: Σ weight² × help over hits.
      - name: hit_w2_help_spread
        description: Σ weight² × (help − its mean under that weight)², over hits.
      - name: non_zero_count
        description: Finite values other than 0, unweighted.
      - name: w_help
        description: Σ weight × help.
      - name: w_size
        description: Σ weight × abs(help).
      - name: w2_help
        description: Σ weight² × help.
      - name: w_contribution
        description: Σ weight × contribution.
      - name: w_contribution_size
        description: Σ weight × abs(contribution).
      - name: margin_non_zero_count
        description: Values other than 0 on predictions that have a margin, unweighted.
      - name: w_decisive
        description: Σ weight, where the decision would change without the value.
      - name: w_loss_reduction
        description: Σ weight × loss reduction.
      - name: w2_loss_reduction
        description: Σ weight² × loss reduction.
      - name: w2_loss_reduction_sq
        description: Σ weight² × loss reduction².
      - name: hit_min_help
        description: The least help among hits.
      - name: hit_max_help
        description: The greatest help among hits.
      - name: min_help
        description: The least help. An absent value counts as 0.
      - name: w2_help_spread
        description: Σ weight² × (help − its mean under that weight)².

unit_tests:
  # The example in docs/metrics.md, with one more true positive and a pending prediction that lack the feature.
  - name: every_outcome_has_a_row_with_its_hits_and_their_help
    model: int_feature_audit__feature_outcomes
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('int_feature_audit__value_outcomes')
        rows: []
      - input: ref('int_feature_audit__prediction_outcomes')
        format: csv
        rows: |
          model_name,model_version,dataset,scope,status,true_class,predicted_class,outcome,row_count,predictions,w2
          m,v,d,overall,labelled,positive,positive,TP,2,2,2
          m,v,d,overall,labelled,negative,negative,TN,1,1,1
          m,v,d,overall,labelled,negative,positive,FP,1,1,1
          m,v,d,overall,labelled,positive,negative,FN,1,1,1
          m,v,d,overall,pending,,positive,,1,1,1
      - input: ref('int_feature_audit__accepted_features')
        format: sql
        rows: |
          select
            'm' as model_name, 'v' as model_version, 'd' as dataset, 's' as segment, null::timestamp as period_start,
            'income' as feature, true_class, predicted_class, false as has_margin,
            1 as value_count, 1 as non_zero_count, 1e0 as w2, help as min_help, help as w_help, help as w2_help,
            abs(help) as w_size, help as w_contribution, abs(help) as w_contribution_size,
            hit as hit_count, hit as hit_w, hit as hit_w2,
            hit * help as hit_w_help, hit * help as hit_w2_help, help as hit_min_help, help as hit_max_help,
            0e0 as w2_help_spread, 0e0 as hit_w_help_spread, 0e0 as hit_w2_help_spread,
            0e0 as w_decisive, 0e0 as w_loss_reduction, 0e0 as w2_loss_reduction, 0e0 as w2_loss_reduction_sq
          from (values
            ('positive', 'positive', 0.6e0, 1e0), ('negative', 'negative', 0.2e0, 1e0),
            ('negative', 'positive', -0.5e0, 1e0), ('positive', 'negative', -0.05e0, 0e0)
          ) as example (true_class, predicted_class, help, hit)
    expect:
      format: csv
      rows: |
        feature,outcome,predictions,hits,hit_help,w_help,min_help
        income,TP,2,1,0.6,0.6,0
        income,TN,1,1,0.2,0.2,0.2
        income,FP,1,1,-0.5,-0.5,-0.5
        income,FN,1,0,0,-0.05,-0.05
        income,,1,0,0,0,0
