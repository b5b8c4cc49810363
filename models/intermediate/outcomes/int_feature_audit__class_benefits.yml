models:
  - name: int_feature_audit__class_benefits
    description: >
      Each feature's benefit on each true class, and the share at which that class counts: for the verdict, and at
      the user's weights. One row per labelled scope, feature and class.
