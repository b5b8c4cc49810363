models:
  - name: int_feature_audit__value_steps
    description: >
      A feature's numbers in about 50 steps of equal count. A common number or a sentinel is a step of its own.
