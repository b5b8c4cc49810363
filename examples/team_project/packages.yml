packages:
  - git: "{{ env_var('FEATURE_AUDIT_GIT_URL') }}"
    revision: main
    warn-unpinned: false
  - git: "{{ env_var('DBT_UTILS_GIT_URL', 'https://github.com/dbt-labs/dbt-utils.git') }}"
    revision: 1.4.1
