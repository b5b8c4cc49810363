{#
    The staging interface: the log with typed columns under their roles' names, and its late labels.
    `ranges` narrows it to some spans of time. See select_contributions() for the two lists.
#}
{% macro select_log_rows(layout, labels, ranges=none, with_contributions=true) %}
    {%- set roles = layout.roles -%}
    {%- set scalars = {
        'prediction_id': read_id(roles.prediction_id),
        'model_name': read_key(roles.model_name),
        'model_version': read_key(roles.model_version),
        'dataset': read_key(roles.dataset),
        'segment': read_key(roles.segment),
        'logged_type': 'upper(' ~ read_text(roles.type) ~ ')',
        'logged_label': read_class(roles.label),
        'logged_prediction': read_class(roles.prediction),
        'probability': read_number(roles.probability),
        'weight': read_number(roles.weight),
        'base_value': read_base_value(layout.bias_columns),
        'base_value_column': read_base_value(layout.bias_columns, name_only=true),
    } -%}
    {%- set shape = contribution_shape(layout) if with_contributions else {'columns': {}} -%}

    with typed as (
        select
            {{ layout.source.file }} as source_file,
            {%- for name, expression in dict(scalars, **shape.columns).items() %}
            {{ expression }} as {{ name }},
            {%- endfor %}
            {{ read_time(roles.predicted_at) }} as predicted_at,
            {{ read_time(roles.loaded_at) }} as loaded_at,
            {{ unreadable_cell(layout) }} as unreadable_cell
        from {{ layout.source.relation }}
        where {{ time_filter(roles.predicted_at, ranges) }}
            {%- if layout.only_files %}
            and {{ layout.source.file }} in ({{ text_literals(layout.only_files) | join(', ') }})
            {%- endif %}
    ),

    listed as (
        {{ select_contributions(shape, 'typed', scalars | list) if with_contributions else 'select * from typed' }}
    ),

    dated as (
        select
            *,
            {{ truncate_time(slice_unit(), 'predicted_at') }} as slice_start,
            {{ truncate_time(setting('period'), 'predicted_at') }} as period_start
        from listed
    )

    select
        dated.*,
        {%- if has_labels_apart() %}
        labels.label as late_label,
        labels.problem as label_problem
    from dated
    left join {{ labels }} as labels on dated.prediction_id = labels.prediction_id
        {%- else %}
        {{ to_text('null') }} as late_label,
        {{ to_text('null') }} as label_problem
    from dated
        {%- endif %}
{% endmacro %}


{% macro read_base_value(columns, name_only=false) -%}
    {%- if not columns -%}
        {{ to_text('null') if name_only else 'cast(null as double)' }}
    {%- else -%}
        case
            {%- for column in columns %}
            when {{ is_finite(read_number(column)) }} then {{ text_literal(column.name) if name_only else read_number(column) }}
            {%- endfor %}
        end
    {%- endif -%}
{%- endmacro %}


{# Describes the first time or number of a row that cannot be read. #}
{% macro unreadable_cell(layout) -%}
    {%- set roles = layout.roles -%}
    coalesce(
        {%- for column in [roles.probability, roles.weight] + layout.bias_columns if column and column.kind not in ['integer', 'number'] %}
        {{ text_literal('column ' ~ column.name ~ ' holds "') }} || {{ unread_text(column, read_number(column)) }}
            || '", which is not a number. Correct it, or name another column in feature_audit_columns',
        {%- endfor %}
        {%- if roles.weight and roles.weight.kind == 'text' %}
        case when {{ regex_matches(to_text(roles.weight.sql), '^[1-9]\\d{0,2},\\d{3}$') }}
            then 'the comma in the weight "' || {{ to_text(roles.weight.sql) }} || '" is ambiguous. Write it with a point, or none'
        end,
        {%- endif %}
        {{ unreadable_time(roles.predicted_at) }},
        {{ unreadable_time(roles.loaded_at) }}
    )
{%- endmacro %}


{% macro unreadable_time(column) -%}
    {%- if column and column.kind not in ['date', 'timestamp', 'zoned'] -%}
        {{ text_literal('column ' ~ column.name ~ ' holds "') }} || {{ unread_text(column, read_time(column)) }}
        || '", which is not a clear date or time. Write it as 2026-03-02 14:00:00, or set feature_audit_timestamp_format'
    {%- else -%}
        {{ to_text('null') }}
    {%- endif -%}
{%- endmacro %}


{# Compares the raw column where it is a time, so that the engine can skip partitions and row groups. #}
{% macro time_filter(column, ranges) -%}
    {%- if ranges is none -%}
        1 = 1
    {%- else -%}
        {%- set kind = column.kind if column and column.kind in ['timestamp', 'zoned'] else none -%}
        {%- set time = column.sql if kind else read_time(column) -%}
        (1 = 0
        {%- for start, end in ranges %}
            {% if start is none -%}
            or {{ time }} is null
            {%- else -%}
            or ({{ time }} >= {{ time_literal(start, kind or 'timestamp') }} and {{ time }} < {{ time_literal(end, kind or 'timestamp') }})
            {%- endif %}
        {%- endfor %})
    {%- endif -%}
{%- endmacro %}


{% macro log_row_columns() -%}
    source_file, prediction_id, model_name, model_version, dataset, segment, slice_start,
    logged_type, logged_label, logged_prediction, late_label, probability, weight, base_value,
    feature_names, feature_values, unreadable_cell, label_problem, contribution_problem
{%- endmacro %}
