models:
  - name: int_feature_audit__shifts
    description: >
      Whether a feature moved beyond its usual swings. One row per model, version, dataset, judged period and feature.
    columns:
      - name: has_shifted
        description: Whether a statistic is far from its baseline, or has been fairly far for three periods.
      - name: has_jumped
        description: Whether such a statistic is also 4 swings from the period before. `has_broken_anew` is the same for breaks.
      - name: lost_correlation
        description: The usual `label_correlation`, if it is among those that shifted.
      - name: has_lost_score
        description: Whether the balanced score is among those that shifted.
      - name: is_as_before
        description: Whether every statistic is within 2 swings of the baseline of two periods ago.
      - name: suspicion
        description: How surely the feature moved, times how far.
      - name: statistic
        description: The statistic that shows it most clearly.
      - name: z_score
        description: How many swings that statistic is from its baseline.
