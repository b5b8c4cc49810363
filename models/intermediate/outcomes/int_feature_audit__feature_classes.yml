models:
  - name: int_feature_audit__feature_classes
    description: Means without a cutoff, with their standard errors. One row per scope, feature and true class.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: scope
        description: >
          `overall`, `period` or `segment`.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: segment
        description: The slice of the population.
      - name: feature
        description: The feature's name, or its group's.
      - name: true_class
        description: The class that the means are over.
      - name: row_count
        description: Rows, unweighted.
      - name: predictions
        description: The class's predictions, weighted.
      - name: non_zero_count
        description: Finite values other than 0, unweighted.
      - name: mean_contribution
        description: The mean contribution.
      - name: importance
        description: The mean absolute contribution.
      - name: mean_help
        description: The mean help.
      - name: mean_help_stderr
        description: The standard error of mean_help.
      - name: help_size
        description: The mean absolute help.
      - name: margin_non_zero_count
        description: Values other than 0 on predictions that have a margin, unweighted.
      - name: margin_w
        description: Σ weight of the predictions that have a margin.
      - name: margin_w2
        description: Σ weight² of the predictions that have a margin.
      - name: w2_loss_reduction
        description: Σ weight² × loss reduction.
      - name: w2_loss_reduction_sq
        description: Σ weight² × loss reduction².
      - name: loss_reduction
        description: The mean loss reduction. NULL without a margin.
      - name: loss_reduction_stderr
        description: The standard error of loss_reduction.
