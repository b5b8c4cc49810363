models:
  - name: int_feature_audit__corrected_contributions
    description: >
      The scored contributions, with loss and decision worked out under their batch's margin rule.
