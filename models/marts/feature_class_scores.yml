models:
  - name: feature_class_scores
    description: >
      Which classes a feature helps and harms. One row per model, version, dataset, true class and feature. Empty for
      a regressor.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: true_class
        description: The class, in lower case. A binary model has `positive` and `negative`.
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: effect
        description: >
          `helps` or `harms` where loss_reduction differs from 0 at 95%, corrected for the number of features and
          classes, on at least 10 values other than 0. Else `inconclusive`. A sound feature may harm one class to help others.
      - name: loss_reduction
        description: '{{ doc("feature_audit_loss_reduction") }}'
      - name: loss_reduction_stderr
        description: '{{ doc("feature_audit_loss_reduction_stderr") }}'
      - name: mean_loss
        description: The model's log loss on this class, with every feature.
      - name: mean_help
        description: Mean help, with no cutoff.
      - name: mean_help_stderr
        description: The standard error of mean_help.
      - name: score
        description: Mean help over the hits.
      - name: hits
        description: '{{ doc("feature_audit_hits") }}'
      - name: predictions
        description: '{{ doc("feature_audit_predictions") }}'
      - name: importance
        description: '{{ doc("feature_audit_importance") }}'
      - name: errors_caused
        description: '{{ doc("feature_audit_errors_caused") }}'
      - name: errors_prevented
        description: '{{ doc("feature_audit_errors_prevented") }}'
