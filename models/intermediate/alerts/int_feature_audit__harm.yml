models:
  - name: int_feature_audit__harm
    description: What labels say of a feature. One row per model, version, dataset, dated period and feature.
    columns:
      - name: collapses
        description: Whether the feature's worth fell by 2.5 swings in this period, to under a tenth of its baseline.
      - name: recovers
        description: Whether labels show a feature that once collapsed to be worth that tenth again, or to have lost next to nothing.
      - name: is_worthless
        description: Whether they show it to be worth less.
      - name: is_harmed
        description: Whether it has collapsed and not recovered. Such a period joins no baseline of a shift.
      - name: sound_worth
        description: What the feature was worth before it collapsed.
      - name: usual_worth
        description: Its mean worth over the last periods that have labels.

unit_tests:
  - name: harm_outlasts_missing_labels_and_one_fair_period
    description: >
      Half the worth is no collapse. After one, neither a period without labels nor a doubtful one is a recovery. Three
      periods whose damage is too small to matter are one.
    model: int_feature_audit__harm
    config:
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
    given:
      - input: ref('int_feature_audit__period_features')
        format: csv
        rows: |
          period_number,worth,worth_stderr,naive_loss
          1,0.2,0.01,0.69
          2,0.21,0.01,0.69
          3,0.19,0.01,0.69
          4,0.1,0.01,0.69
          5,-0.3,0.01,0.69
          6,,0.01,0.69
          7,0.03,0.01,0.69
          8,-0.3,0.01,0.69
          9,0.2,0.01,0.69
          10,-0.9,0.01,0.69
          11,0.01,0.01,20
          12,0.01,0.01,20
          13,0.01,0.01,20
    expect:
      format: csv
      rows: |
        period_number,is_harmed
        1,false
        2,false
        3,false
        4,false
        5,true
        6,true
        7,true
        8,true
        9,false
        10,true
        11,true
        12,true
        13,false
