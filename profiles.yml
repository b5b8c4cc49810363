feature_audit:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('FEATURE_AUDIT_DB', 'feature_audit.duckdb') }}"
      threads: 1
      config_options:
        memory_limit: "{{ env_var('FEATURE_AUDIT_MEMORY_LIMIT', '80%') }}"
      settings:
        TimeZone: UTC
