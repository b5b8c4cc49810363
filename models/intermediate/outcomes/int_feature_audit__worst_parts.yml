models:
  - name: int_feature_audit__worst_parts
    description: >
      Each feature's worst range and worst segment, where its benefit there is negative.
