{{ materialized_as('incremental', key='run_id', full_refresh=false) }}

-- So that selecting all that follows the log selects the history too.
-- depends_on: {{ ref('base_feature_audit__log') }}

{%- do open_history(this) if is_running() %}

-- This only creates the table, upstream of the plan that reads it. int_feature_audit__current_batches adds the rows.
{{ select_no_rows(dict(batch_columns(), format_version='integer', batch_count='bigint', accepted_at='time', run_id='text')) }}
