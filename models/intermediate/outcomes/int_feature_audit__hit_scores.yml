models:
  - name: int_feature_audit__hit_scores
    description: >
      The article's two analyses: hits and help with a column per outcome, and the spread of help. One row per scope
      and feature.
