name: team_project
version: "1.0.0"
profile: team_project

flags:
  send_anonymous_usage_stats: false
  require_ref_searches_node_package_before_root: true

vars:
  feature_audit_relation: "{{ ref('stg_scoring_logs') }}"
  feature_audit_features: "shap_*"
  feature_audit_weights: {FP: 2}
  feature_audit_fail_on: [harmful]

models:
  team_project:
    marts:
      +materialized: table
  feature_audit:
    +schema: audit
