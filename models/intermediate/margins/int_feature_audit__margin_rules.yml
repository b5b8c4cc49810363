models:
  - name: int_feature_audit__margin_rules
    description: >
      The margin, scale and threshold that the log itself shows. One row per accepted batch and source of the margin.
    columns:
      - name: margin_basis
        description: >
          `logged` for the margin of staging, `total` for the base value plus the contributions, or `none`.
      - name: contribution_scale
        description: What puts a contribution on the scale of a linearly calibrated probability. Else 1.
      - name: threshold
        description: The probability, on that margin, from which a prediction is positive.
      - name: correction_id
        description: Names the sums that this rule needs. NULL where those of the first scan hold.

unit_tests:
  - name: the_threshold_is_the_roundest_that_the_decisions_allow
    model: int_feature_audit__margin_rules
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('int_feature_audit__margin_bases')
        format: sql
        rows: |
          select
            model_version, batch_id, row_count, 'm' as model_name, 'd' as dataset, null::timestamp as slice_start,
            true as is_scannable, true as has_margin_sums, 'probability' as margin_source, 'logged' as margin_basis,
            1e0 as contribution_scale, ln(low / (1 - low)) as highest_negative_margin, ln(high / (1 - high)) as lowest_positive_margin
          from (values
            ('default', 'a', 100, 0.31, 0.72),
            ('one', 'b', 100, 0.02, 0.73), ('one', 'c', 100, 0.141, 0.158),
            ('moved', 'd', 100, 0.09, 0.11), ('moved', 'e', 100, 0.29, 0.31),
            ('overruled', 'f', 100, 0.9, 0.2),
            ('tiny', 'g', 29, 0.09, 0.11)
          ) as example (model_version, batch_id, row_count, low, high)
    expect:
      rows:
        - {batch_id: a, threshold: 0.5}
        - {batch_id: b, threshold: 0.15}
        - {batch_id: c, threshold: 0.15}
        - {batch_id: d, threshold: 0.1}
        - {batch_id: e, threshold: 0.3}
        - {batch_id: f, threshold: 0.5}
        - {batch_id: g, threshold: 0.5}
