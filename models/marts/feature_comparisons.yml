models:
  - name: feature_comparisons
    description: >
      What changed between versions and between datasets. One row per model, version, dataset, comparison and feature
      of either side.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: comparison
        description: >
          `version`: against the version first seen before this one. `dataset`: against the model's largest dataset.
      - name: compared_version
        description: The version on the other side.
      - name: compared_dataset
        description: The dataset on the other side.
      - name: feature
        description: '{{ doc("feature_audit_feature") }}'
      - name: change
        description: '`added`, `removed`, `worse`, `better`, `within_noise`, or `not_judged` with too few labels to tell.'
      - name: regressed_in
        description: >
          The version, this one or an earlier one, in which the feature got `worse`, if less than half of that has been
          won back since. NULL otherwise, and between datasets.
      - name: benefit_measure
        description: What is compared. `loss_reduction` where both sides have a margin, else `balanced_score`.
      - name: benefit_change
        description: The change in `benefit`, or in `balanced_score` if only one side has a margin. Negative means worse.
      - name: benefit_change_stderr
        description: The standard error of benefit_change.
      - name: is_significant
        description: Whether the benefit changed beyond noise.
      - name: verdict
        description: '{{ doc("feature_audit_verdict") }}'
      - name: compared_verdict
        description: verdict on the other side.
      - name: score
        description: '{{ doc("feature_audit_score") }}'
      - name: compared_score
        description: score on the other side.
      - name: score_change
        description: score minus compared_score.
      - name: score_change_stderr
        description: The standard error of score_change, taking the two sides as independent.
      - name: balanced_score
        description: '{{ doc("feature_audit_balanced_score") }}'
      - name: compared_balanced_score
        description: balanced_score on the other side.
      - name: balanced_score_change
        description: balanced_score minus compared_balanced_score.
      - name: balanced_score_change_stderr
        description: The standard error of balanced_score_change, taking the two sides as independent.
      - name: loss_reduction
        description: '{{ doc("feature_audit_loss_reduction") }}'
      - name: compared_loss_reduction
        description: loss_reduction on the other side.
      - name: loss_reduction_change
        description: loss_reduction minus compared_loss_reduction.
      - name: loss_reduction_change_stderr
        description: The standard error of loss_reduction_change, taking the two sides as independent.
      - name: importance
        description: '{{ doc("feature_audit_importance") }}'
      - name: compared_importance
        description: importance on the other side.
      - name: importance_change
        description: importance minus compared_importance.
      - name: is_newest_version
        description: '{{ doc("feature_audit_is_newest_version") }}'
      - name: is_accepted
        description: Whether feature_audit_accepted covers the feature today, so that no gate fails on it.
      - name: is_open_regression
        description: Whether the newest version has a regressed_in that is not accepted. The report and the dashboard list these.
      - name: fails_regression_gate
        description: Whether the feature is worse in the newest version than in the one before, and not accepted.
