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
    # Postgres would compile long expressions for seconds, and loop over new tables, which it has no statistics of.
    +sql_header: "{{ ('set local jit = off; set local enable_nestloop = off;' if target.type == 'postgres' else none) | as_native }}"
