models:
  - name: int_feature_audit__findings
    description: >
      A period's shifts and labels side by side, and which shifts stand out. One row per model, version, dataset, dated
      period and feature.
    columns:
      - name: stands_out
        description: Whether the feature shifted, and is neither an echo nor a lesser part of a broad drift.
      - name: is_news
        description: Whether it stands out, and either did not in the two periods before, or has jumped or broken anew.
      - name: last_news
        description: The number of the last period so far with such news, or 0.
      - name: last_upheaval
        description: The same for news of a shift at least half as large as the feature's largest so far.
