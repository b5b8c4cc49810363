models:
  - name: int_feature_audit__attribution_ndcg
    description: >
      SageMaker Clarify's measure of attribution drift. One row per model, version, dataset and period after the
      first.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: attribution_ndcg
        description: >
          How well the period's ranking by mean absolute contribution agrees with that of the periods before it, as
          SageMaker Clarify defines it. 1 is the same order. NULL for the first period.
