macros:
  - name: feature_score
    description: >
      The SQL expression behind `score`, over the building blocks in docs/metrics.md, such as `tp_help` and `fp_hits`.
      To replace it, define `default__feature_score()` in your own project. Nothing is scanned again.

  - name: feature_metrics
    description: >
      Your own metrics, as a mapping from column name to SQL over the same building blocks. Each becomes a column
      of feature_scores, and of its tables by period, segment and value. To add some, define
      `default__feature_metrics()` in your own project.

  - name: outcome_weights
    description: >
      feature_audit_weights as a mapping to SQL literals, for use in those two macros. Its keys are TP, FP, TN and FN, a
      regressor's over and under, or a multiclass model's classes.

  - name: forget_history
    description: >
      An operation that gives up stored statistics, frozen or not. Without arguments it gives up all of them, and
      otherwise those that match every argument. The next run scans again what still has logs.
    arguments:
      - name: model_name
        type: optional[string]
        description: Only this model.
      - name: model_version
        type: optional[string]
        description: Only this version.
      - name: dataset
        type: optional[string]
        description: Only this dataset.
      - name: first_day
        type: optional[string]
        description: Only from this day on, such as 2026-03-02.
      - name: last_day
        type: optional[string]
        description: Only up to and including this day.
