models:
  - name: int_feature_audit__findings
    description: >
      One row per model, version, dataset, period and feature that has something to report. Unlike feature_alerts, it
      keeps accepted findings and every shift.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: feature
        description: The feature's name, or its group's.
      - name: alert
        description: 'The most serious kind that fired: `turned_harmful`, `went_silent`, `appeared` or `shifted`.'
      - name: is_echo
        description: Whether the shift is small beside both the period's largest and the average feature.
      - name: movement
        description: How far the feature surely moved, which ranks the suspects.
      - name: z_score
        description: >
          The clearest shift, in standard errors. 0 for a feature that is still harmful but no longer shifting.
      - name: population
        description: positive or negative (the true class), balanced (both, weighed alike), or all (no labels needed).
      - name: is_about_size
        description: Whether the clearest shift is in the mean absolute contribution, not the mean.
      - name: value_before
        description: The clearest shift's mean in the baseline.
      - name: value_now
        description: The same mean in this period.
      - name: size_before
        description: The mean absolute contribution in the baseline.
      - name: size_now
        description: The mean absolute contribution.
      - name: loss_reduction
        description: >
          How much lower the mean log loss is with the feature's contribution than without. NULL without a margin.
      - name: balanced_score
        description: >
          Mean help on positives plus mean help on negatives, halved, with no cutoff. NULL unless both classes occur.
      - name: errors_caused
        description: fp_caused plus fn_caused.
      - name: errors_prevented
        description: fp_prevented plus fn_prevented.
      - name: all_rows
        description: Unweighted rows of all predictions, labelled or not.
      - name: period_number
        description: The period's position in its series, from 1.
      - name: benefit
        description: '{{ doc("feature_audit_benefit") }}'
