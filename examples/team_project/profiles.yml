team_project:
  target: dev
  outputs:
    dev:
      type: duckdb
      path: "{{ env_var('FEATURE_AUDIT_DB', 'team.duckdb') }}"
      settings:
        TimeZone: UTC
