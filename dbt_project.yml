name: feature_audit
version: "0.2.0"
require-dbt-version: ">=1.11.0"

profile: feature_audit

clean-targets: [target]

flags:
  send_anonymous_usage_stats: false

models:
  feature_audit:
    +materialized: table
