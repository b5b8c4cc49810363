models:
  - name: int_feature_audit__period_features
    description: >
      What the alerts know of a feature. One row per model, version, dataset, dated period and feature of any period. An
      absent contribution counts as 0.
    columns:
      - name: mean
        description: The mean contribution toward the positive class, over all predictions.
      - name: size
        description: The mean absolute contribution.
      - name: deviation
        description: The standard deviation of the contributions.
      - name: rest_mean
        description: The mean sum of the other contributions.
      - name: rest_deviation
        description: The standard deviation of the margin without this feature.
      - name: rest_covariance
        description: The covariance of the contribution with that margin. NULL in history from the first release.
      - name: worth
        description: >
          `loss_reduction`, or `balanced_score` without a margin. NULL until most labels have come.
