models:
  - name: score_by_version
    description: One row per model, dataset and feature, with a score per version. NULL where a version lacks it.
