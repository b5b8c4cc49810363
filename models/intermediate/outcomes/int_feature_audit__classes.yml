models:
  - name: int_feature_audit__classes
    description: How the model does on each true class. One row per labelled scope and class. A regressor has one class.
    columns:
      - name: mean_loss
        description: The mean log loss or squared error, over the predictions that have a margin.
      - name: label_variance
        description: The variance of a regressor's label. NULL for a classifier.
      - name: calibrated_share
        description: The class's share of the labels at which its mean probability would equal that share.
