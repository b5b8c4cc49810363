seeds:
  - name: feature_audit_demo
    description: >
      The demo log: contributions of two LightGBM models on US census data, with one feature broken on
      purpose. See docs/demo.md. The models read the CSV file itself, so `dbt run` needs no `dbt seed`.
    config:
      # Never in a user's warehouse, and not beside a user's own log.
      enabled: "{{ project_name == 'feature_audit' and not var('feature_audit_path', false) and not var('feature_audit_relation', false) }}"
