{{ materialized_as('view') }}

{%- set log_rows = ref('stg_feature_audit__log_rows') %}

{% if has_long_rows(log_rows) -%}

    {%- set prediction = (['prediction_id'] + model_keys() + ['slice_start', 'period_start'] + class_columns(log_rows)) | join(', ') %}
    {%- set lists = {'entries': {'amount': ['contribution', 'double']}} %}
    {%- if value_columns(log_rows) %}
        {%- do lists.update({'raw_values': {'number': ['logged_number', 'double'], 'text': ['logged_text', dbt.type_string()]}}) %}
    {%- endif %}
    {%- set details = {} %}
    {%- for column in ['segment', 'logged_type', 'logged_label', 'logged_prediction', 'late_label', 'label_problem', 'base_value_column'] %}
        {%- do details.update({column: [column, dbt.type_string()]}) %}
    {%- endfor %}
    {%- for column in ['probability', 'weight', 'base_value'] %}
        {%- do details.update({column: [column, 'double']}) %}
    {%- endfor %}
    {%- set loaded = 'coalesce(loaded_at, ' ~ time_literal('1900-01-01 00:00:01') ~ ')' %}
    {%- set name = field('e.name') %}

    -- The rows of a prediction are gathered, wherever and whenever they were loaded. The latest says what it was.
    with gathered as (

        select
            {{ prediction }},
            {{ value_at('max', record_of(details), loaded) }} as details,
            {{ latest_differ(to_double(fast_hash(details | list)), loaded) }} as is_contested,
            min(source_file) as source_file,
            min(predicted_at) as predicted_at,
            min(logged_time) as logged_time,
            max(loaded_at) as loaded_at,
            min(unreadable_cell) as unreadable_cell,
            case
                when count(feature) + count(contribution) + count(contribution_problem) = 0 then {{ no_contributions() }}
                when prediction_id is null or count(feature) < count(*)
                    then 'one of its rows lacks the prediction_id or the feature. Long rows need both'
                else min(contribution_problem)
            end as row_problem,
            {% for list, fields in lists.items() -%}
                {{ distinct_items(record_of(dict(
                    fields, name=["coalesce(feature, '')", dbt.type_string()], loaded=[loaded, utc_type()]
                ))) }} as {{ list }}{{ ',' if not loop.last }}
            {% endfor %}
        from {{ log_rows }}
        group by {{ prediction }}

    ),

    marked as (

        select
            *,
            {{ has_repeats(list_transform('entries', 'e', name)) }} as has_repeats
        from gathered

    ),

    -- Identical rows count once. Of a feature's other rows, the latest loaded wins.
    deduplicated as (

        select
            {% for list in lists -%}
                case when has_repeats then {{ list_distinct(list) }} end as distinct_{{ list }},
            {% endfor -%}
            *
        from marked

    ),

    ordered as (

        select
            {% for list in lists -%}
                case when has_repeats then {{ by_name_and_load('distinct_' ~ list, lists[list]) }} end as ordered_{{ list }},
            {% endfor -%}
            *
        from {{ computed_once('deduplicated') }}

    ),

    latest as (

        select
            {% for list in lists -%}
                case when has_repeats then {{ latest_loads('ordered_' ~ list, ties=list == 'entries') }} else {{ list }} end
                    as latest_{{ list }},
            {% endfor -%}
            *
        from {{ computed_once('ordered') }}

    ),

    listed as (

        select
            *,
            {{ list_transform('latest_entries', 'e', name) }} as feature_names,
            {{ list_transform('latest_entries', 'e', field('e.amount', 'double')) }} as feature_contributions
        from latest

    )

    select
        {{ prediction }},
        {% for column, (_, type) in details.items() -%}
            {{ field('listed.details.' ~ column, type) }} as {{ column }},
        {% endfor -%}
        source_file,
        predicted_at,
        logged_time,
        loaded_at,
        unreadable_cell,
        feature_names,
        feature_contributions,
        {% for part, type in ({'name': none, 'number': 'double', 'text': none} if 'raw_values' in lists else {}).items() -%}
            {{ list_transform('latest_raw_values', 'e', field('e.' ~ part, type)) }} as value_{{ part }}s,
        {% endfor -%}
        case
            when row_problem is not null then row_problem
            when is_contested
                then 'that id has rows that differ. Remove one, or add a loaded_at column so that the latest wins'
            when has_repeats then {{ repeated_feature('feature_names') }}
        end as contribution_problem
    from {{ computed_once('listed') }}

{%- else -%}

    select * from {{ log_rows }}

{%- endif %}
