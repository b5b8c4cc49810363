{# One row per contribution. The rows of a prediction are gathered, wherever and whenever they were loaded. #}
{% macro long_shape(layout) %}
    {% set value = layout.roles.contribution %}
    {% set is_text = value.kind not in ['integer', 'number'] %}
    {{ return({
        'is_text': is_text,
        'columns': {
            'long_feature': to_text(layout.roles.feature.sql),
            'long_value': to_text(value.sql) if is_text else read_number(value),
        },
        'select': select_gathered_text if is_text else select_gathered,
    }) }}
{% endmacro %}


{% macro select_gathered_text(relation, scalars) %}
    {{ select_gathered(relation, scalars, 'value_texts', dbt.type_string()) }}
{% endmacro %}


{% macro select_gathered(relation, scalars, values='feature_values', type='double') %}
    with gathered as (
        select
            {{ scalars | join(', ') }},
            min(source_file) as source_file,
            min(predicted_at) as predicted_at,
            max(loaded_at) as loaded_at,
            min(unreadable_cell) as unreadable_cell,
            case
                when count(long_feature) + count(long_value) = 0 then {{ no_contributions() }}
                when prediction_id is null or count(long_feature) < count(*)
                    then 'one of its rows lacks the prediction_id or the feature. Long rows need both'
            end as row_problem,
            array_agg({{ record_of({
                'name': ["coalesce(long_feature, '')", dbt.type_string()],
                'amount': ['long_value', type],
                'loaded': ['loaded_at', utc_type()],
            }) }}) as entries
        from {{ relation }}
        group by {{ scalars | join(', ') }}, {{ truncate_time(slice_unit(), 'predicted_at') }}
    ),

    {# Identical rows count once. Of a feature's other rows, the latest loaded wins. #}
    marked as (
        select *, {{ has_repeats(list_transform('entries', 'e', 'e.name')) }} as has_repeats from gathered
    ),

    latest as (
        select
            *,
            case
                when has_repeats then {{ list_filter(
                    list_distinct('entries'),
                    'e',
                    list_length(list_filter('entries', 'other', 'other.name = e.name and other.loaded > e.loaded')) ~ ' = 0'
                ) }}
                else entries
            end as latest_entries
        from marked
    ),

    split as (
        select
            *,
            {{ list_transform('latest_entries', 'e', 'e.name') }} as feature_names,
            {{ list_transform('latest_entries', 'e', 'e.amount') }} as {{ values }}
        from latest
    )

    select *, coalesce(row_problem, case when has_repeats then {{ repeated_feature() }} end) as shape_problem
    from split
{% endmacro %}
