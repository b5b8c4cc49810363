models:
  - name: feature_selection
    description: >
      Which features to drop, and in which order. One row per model, version, dataset and feature.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: recommendation
        description: >
          `drop`, `keep`, or `undecided` where the labels are too few.
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [drop, keep, undecided]
      - name: reason
        description: >
          For a drop, `harmful`, `no_signal` or `idle`. For a keep, `has_signal`, `lowers_loss`, `needed_by_class`,
          `shares_signal` or `needed_together`. Else `too_few_labels` or `one_class_explained`.
      - name: selection_rank
        description: >
          1 is the first to drop. Harmful drops lead, then the other drops, the undecided and the kept, each from the
          lowest weighted_benefit up.
      - name: verdict
        description: '{{ doc("feature_audit_verdict") }}'
      - name: signal
        description: >
          What the feature tells about the label beside the rest of the margin. It is its least-squares coefficient,
          times the deviation of its contribution over that of the residual.
      - name: signal_alone
        description: The correlation of the feature's contribution with the label. Copies of the feature do not lower it.
      - name: signal_with_copies
        description: >
          The signal of the feature and the smaller candidates to drop, were they its copies. NULL unless it is such a
          candidate itself, with a signal_alone of 1.5 standard errors.
      - name: signal_stderr
        description: The standard error of signal_alone, and of signal were the feature unrelated to the others.
      - name: separation_share
        description: >
          The feature's share of the gap between the classes' mean contributions, summed over the features that widen
          it.
      - name: weighted_benefit
        description: The benefit, with each class counted by feature_audit_weights. Negative means harm.
      - name: weighted_benefit_stderr
        description: The standard error of weighted_benefit.
      - name: benefit_measure
        description: '{{ doc("feature_audit_benefit_measure") }}'
      - name: net_errors_prevented
        description: '{{ doc("feature_audit_net_errors_prevented") }}'
      - name: importance
        description: '{{ doc("feature_audit_importance") }}'
      - name: predictions
        description: >
          The labelled predictions behind signal, weighted. Frozen days from release 0.1 lack its sums, and do not
          count.
      - name: first_period_start
        description: The first period that signal covers.
      - name: last_period_start
        description: The last period that signal covers.
      - name: is_newest_version
        description: '{{ doc("feature_audit_is_newest_version") }}'

unit_tests:
  - name: each_reason_and_the_order_of_dropping
    model: feature_selection
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('int_feature_audit__versions')
        format: sql
        rows: select 'm' as model_name, 'v' as model_version, 'd' as dataset, true as is_newest_version
      - input: ref('feature_class_scores')
        format: sql
        rows: >
          select 'm' as model_name, 'v' as model_version, 'd' as dataset, 'weak' as feature,
          0e0 as loss_reduction, 0e0 as loss_reduction_stderr, 1e0 as mean_loss
      - input: ref('int_feature_audit__feature_metrics')
        format: sql
        rows: |
          select
            *, 'm' as model_name, 'v' as model_version, 'd' as dataset, 'overall' as scope, 0.5 as weighted_loss,
            0 as weighted_benefit_stderr,
            '' as benefit_measure, 0 as net_errors_prevented, 0 as importance
          from (values
            ('broken', 'harmful', -0.1), ('unused', 'idle', 0), ('weak', 'inconclusive', 0.001), ('weak_too', 'inconclusive', 0.002),
            ('unsure', 'inconclusive', 0.006), ('subtle', 'helpful', 0.007), ('strong', 'helpful', 0.2),
            ('copy', 'inconclusive', 0.003), ('copy_too', 'inconclusive', 0.004)
          ) as example (feature, verdict, weighted_benefit)
      - input: ref('int_feature_audit__signals')
        format: sql
        rows: |
          select
            *, 'm' as model_name, 'v' as model_version, 'd' as dataset, 0.1 as signal_stderr, 100 as predictions,
            30 as smaller_class_row_count, null::timestamp as first_period_start, null::timestamp as last_period_start
          from (values
            ('broken', 0, 0.1, 0.15, -0.1), ('unused', 0.9, 0, 0, 0), ('weak', 0.2, 0.1, 0.1, 0.1), ('weak_too', 0.1, 0.1, 0.1, 0.1),
            ('unsure', 0.1, 0.1, 0.1, 0.1), ('subtle', 0.1, 0.1, 0.1, 0.1), ('strong', 0.25, 0.5, 0.1, 0.5),
            ('copy', 0.1, 0.16, 0.16, 0), ('copy_too', 0.1, 0.16, 0.17, 0)
          ) as example (feature, signal, signal_alone, expected_signal, separation_share)
    expect:
      rows:
        - {feature: broken, recommendation: drop, reason: harmful, selection_rank: 1}
        - {feature: unused, recommendation: drop, reason: idle, selection_rank: 2}
        - {feature: weak, recommendation: drop, reason: no_signal, selection_rank: 3}
        - {feature: copy, recommendation: drop, reason: no_signal, selection_rank: 4}
        # 0.006 is over 1% of the loss of 0.5.
        - {feature: unsure, recommendation: undecided, reason: too_few_labels, selection_rank: 5}
        # 0.1 + 0.1 is over 15% of the separation.
        - {feature: weak_too, recommendation: keep, reason: needed_together, selection_rank: 6}
        # Its own 0.1 and the smaller copy's 0.16 are over 2.5 standard errors.
        - {feature: copy_too, recommendation: keep, reason: shares_signal, selection_rank: 7}
        - {feature: subtle, recommendation: keep, reason: lowers_loss, selection_rank: 8}
        - {feature: strong, recommendation: keep, reason: has_signal, selection_rank: 9}
