models:
  - name: int_feature_audit__verdicts
    description: Each feature's benefit, and the verdict that rests on it. One row per labelled scope and feature.
