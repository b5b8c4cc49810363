models:
  - name: int_feature_audit__accepted_values
    description: >
      The stored cells that count, and whether their sums rest on a usable margin.
