seeds:
  - name: feature_audit_demo
    description: >
      The demo log: contributions of two LightGBM models on US census data, with one feature broken on
      purpose. See docs/demo.md. The models read the CSV file itself, so `dbt run` needs no `dbt seed`.
    config:
      # The demo must never land beside a user's tables.
      enabled: false
