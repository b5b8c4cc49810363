seeds:
  - name: scoring_log_v1
    description: Stands in for a log table. The first 200 test predictions of v1 in feature_audit's demo.
  - name: scoring_log_v2
    description: The same people, scored by v2, which drops one feature and adds another.
