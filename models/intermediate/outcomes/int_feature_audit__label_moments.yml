models:
  - name: int_feature_audit__label_moments
    description: Variances and covariances of the label, the margin and a feature's contribution. One row per model and feature.
