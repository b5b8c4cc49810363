models:
  - name: feature_incidents
    description: >
      What broke, since when, and what it cost. One row per model, version, dataset, feature and unbroken episode.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: opened_at
        description: The start of the period in which the feature was seen to shift, in UTC.
      - name: closed_at
        description: The start of the first period after the incident. NULL until it is closed.
      - name: status
        description: >
          `open` where labels have confirmed harm or the shift is in the latest period, `awaiting_labels` where they
          have yet to tell, or `closed`.
        data_tests:
          - not_null
          - accepted_values:
              arguments:
                values: [open, awaiting_labels, closed]
      - name: kind
        description: >
          `turned_harmful` where labels show that the feature does more harm than good. Otherwise what opened the
          incident: `went_silent`, `appeared` or `shifted`.
      - name: periods
        description: How many periods with predictions it has lasted.
      - name: has_input_changed
        description: Whether the feature's raw values shifted too. False in a log without them.
      - name: statistic
        description: >
          What changed most clearly when it opened: `mean`, `size`, `deviation`, `correlation` or `balanced_score`. Where the
          input changed: `missing_share`, `stuck_share`, `new_value_share`, `value_size`, `value_mean` or `label_correlation`.
      - name: value_before
        description: That statistic's baseline.
      - name: value_after
        description: Its value in the period that opened the incident.
      - name: is_confirmed
        description: Whether labels have shown that the feature lost nearly all of its worth, or part of it to a broken input, or does harm.
      - name: damage
        description: >
          What the feature was worth before, less what it is worth on labelled_rows, per prediction. Higher is worse.
          NULL until labels confirm it.
      - name: damage_measure
        description: The unit of damage. `loss_reduction`, or `balanced_score` without a margin.
      - name: labelled_rows
        description: The labelled predictions of the periods that show harm.
      - name: errors_caused
        description: The errors among those that would be right without the feature. NULL without a margin.
      - name: errors_prevented
        description: The right predictions among those that would be errors without it.
      - name: message
        description: All this in two sentences.
      - name: incident_rank
        description: >
          1 is the prime suspect. Incidents go by damage, then by how far and how surely the feature moved. NULL unless
          fails_alert_gate.
      - name: is_accepted
        description: Whether feature_audit_accepted covers the feature in the incident's last period.
      - name: fails_alert_gate
        description: Whether the incident is neither closed nor accepted, in a version that is in use.
