models:
  - name: int_feature_audit__feature_totals
    description: 'The statistics merged per feature: overall, per period and per segment.'
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: segment
        description: The slice of the population.
      - name: feature
        description: The feature's name, or its group's.
      - name: scope
        description: '`overall`, `period` or `segment`.'
      - name: tp_hits
        description: Hits on true positives.
      - name: tp_help
        description: Help summed over the hits on true positives.
      - name: tp_decisive
        description: True positives that would change without the contribution.
      - name: fp_hits
        description: Hits on false positives.
      - name: fp_help
        description: Help summed over the hits on false positives.
      - name: fp_decisive
        description: False positives that would change without the contribution.
      - name: tn_hits
        description: Hits on true negatives.
      - name: tn_help
        description: Help summed over the hits on true negatives.
      - name: tn_decisive
        description: True negatives that would change without the contribution.
      - name: fn_hits
        description: Hits on false negatives.
      - name: fn_help
        description: Help summed over the hits on false negatives.
      - name: fn_decisive
        description: False negatives that would change without the contribution.
      - name: positive_w_mean
        description: Σ weight × contribution over actual positives.
      - name: positive_w2_mean
        description: Σ weight² × contribution over actual positives.
      - name: positive_w_size
        description: Σ weight × abs(help) over actual positives.
      - name: positive_w2_size
        description: Σ weight² × abs(help) over actual positives.
      - name: positive_w2_sq
        description: Σ weight² × help² over actual positives.
      - name: positive_w_effect
        description: Σ weight × effect over actual positives.
      - name: positive_w2_effect
        description: Σ weight² × effect over actual positives.
      - name: positive_w2_effect_sq
        description: Σ weight² × effect² over actual positives.
      - name: negative_w_mean
        description: Σ weight × contribution over actual negatives.
      - name: negative_w2_mean
        description: Σ weight² × contribution over actual negatives.
      - name: negative_w_size
        description: Σ weight × abs(help) over actual negatives.
      - name: negative_w2_size
        description: Σ weight² × abs(help) over actual negatives.
      - name: negative_w2_sq
        description: Σ weight² × help² over actual negatives.
      - name: negative_w_effect
        description: Σ weight × effect over actual negatives.
      - name: negative_w2_effect
        description: Σ weight² × effect over actual negatives.
      - name: negative_w2_effect_sq
        description: Σ weight² × effect² over actual negatives.
      - name: all_w_mean
        description: Σ weight × contribution over all predictions, labelled or not.
      - name: all_w2_mean
        description: Σ weight² × contribution over all predictions, labelled or not.
      - name: all_w_size
        description: Σ weight × abs(help) over all predictions, labelled or not.
      - name: all_w2_size
        description: Σ weight² × abs(help) over all predictions, labelled or not.
      - name: all_w2_sq
        description: Σ weight² × help² over all predictions, labelled or not.
      - name: score_w
        description: Σ weight over hits, with outcome weights.
      - name: score_w_help
        description: Σ weight × help over hits, with outcome weights.
      - name: score_w2
        description: Σ weight² over hits, with outcome weights.
      - name: score_w2_help
        description: Σ weight² × help over hits, with outcome weights.
      - name: score_w2_help_sq
        description: Σ weight² × help² over hits, with outcome weights.
      - name: score_count
        description: Hits that count toward score, unweighted.
      - name: hit_help_sq
        description: Σ weight × help² over hits.
      - name: min_contrib
        description: The least help among hits.
      - name: max_contrib
        description: The greatest help among hits.
      - name: min_logged_help
        description: The least help among the values that are present.
      - name: value_count
        description: Finite values, unweighted.
      - name: non_zero_count
        description: Finite values other than 0, unweighted.
      - name: margin_non_zero_count
        description: Values other than 0 on predictions with a margin.
