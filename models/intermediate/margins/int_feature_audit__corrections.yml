models:
  - name: int_feature_audit__corrections
    description: >
      The sums that depend on the margin, taken again under a batch's rule. One row per batch, cell and term. Empty for
      a log that fits the settings.
