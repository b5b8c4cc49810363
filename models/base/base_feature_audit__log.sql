{{ materialized_as('view') }}

-- depends_on: {{ source('feature_audit', 'log') }}

{%- do validate_settings() %}

{{ select_source('log') }}
