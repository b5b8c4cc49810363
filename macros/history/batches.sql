{# Under --defer, a ref() to a model that is not selected may be production's table, which this run must not write. #}
{% macro may_write_history() %}
    {% set tables = ['model.feature_audit.int_feature_audit__accepted_batches', 'model.feature_audit.int_feature_audit__statistics'] %}
    {{ return(is_building() and not (invocation_args_dict.get('defer') and tables | reject('in', selected_resources) | list)) }}
{% endmacro %}


{#
    A query for the batches in `this` that a run may build on: the accepted ones, and the whole ones of a killed run.
    Those that reached the checks were refused, and the log may since have been mended in a way that no fingerprint shows.
#}
{% macro select_usable_batches(version) %}
    {%- set checked = sibling(ref('int_feature_audit__accepted_batches'), 'scanned_batches') -%}
    select batch_id from {{ ref('int_feature_audit__stored_batches') }}
    {% if is_incremental() and is_reusable(this, 'stored_row_count') -%}
        union all
        select batch_id from {{ this }}
        where
            code_version = '{{ version }}'
            and fingerprint in (select planned.fingerprint from {{ ref('int_feature_audit__planned_batches') }} as planned)
            {% if has_column(checked, 'batch_id') -%}
                and batch_id not in (select checked.batch_id from {{ checked }} as checked where checked.batch_id is not null)
            {%- endif %}
        group by batch_id
        having count(*) = max(stored_row_count)
    {%- endif %}
{% endmacro %}


{# Makes the batches of a query the stored ones. In this order, so that a kill at any point leaves a whole history. #}
{% macro accept_batches(batches) %}
    {% set manifest, statistics = ref('int_feature_audit__accepted_batches'), ref('int_feature_audit__statistics') %}
    {% if may_write_history() or is_operation() %}
        {% set columns = batch_columns() | join(', ') %}
        {% do run_query(
            'insert into ' ~ manifest ~ ' (' ~ columns ~ ', format_version, batch_count, accepted_at, run_id) select ' ~ columns
            ~ ', ' ~ history_format_version() ~ ', count(*) over (), ' ~ run_time() ~ ", '" ~ invocation_id ~ "' from (" ~ batches ~ ') as batches'
        ) %}
        {% do keep_only(manifest, 'run_id', "select '" ~ invocation_id ~ "' as run_id") %}
        {% do keep_only(statistics, 'batch_id', 'select batch_id from ' ~ manifest) %}
    {% endif %}
{% endmacro %}


{# What is recorded about each batch, as name → type. #}
{% macro batch_columns() %}
    {{ return({
        'model_name': 'text', 'model_version': 'text', 'dataset': 'text', 'slice_start': 'time',
        'batch_id': 'text', 'fingerprint': 'text', 'settings': 'text', 'is_demo': 'boolean', 'is_frozen': 'boolean',
        'row_count': 'bigint', 'labelled_count': 'bigint', 'row_digest': 'decimal(38, 0)',
        'first_predicted_at': 'time', 'last_delivered_at': 'time', 'day_expired_row_count': 'bigint',
    }) }}
{% endmacro %}
