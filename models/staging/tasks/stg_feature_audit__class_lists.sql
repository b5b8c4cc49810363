{{ config(materialized='ephemeral') }}

{%- set is_by_row = has_class_rows(ref('stg_feature_audit__gathered_rows')) %}
{%- set raw_values = value_columns(ref('stg_feature_audit__gathered_rows')) %}
{%- set prediction = 'prediction_id, model_name, model_version, dataset, slice_start, period_start, is_duplicate' %}
{%- set details = ['segment', 'logged_type', 'logged_label', 'logged_prediction', 'late_label', 'weight'] %}
{%- set notes = ['source_file', 'logged_time', 'base_value_column', 'unreadable_cell', 'label_problem'] %}
{%- set fields = {
    'class_names': ['explained_class', dbt.type_string()],
    'class_bases': ['base_value', 'double'],
    'class_probabilities': ['probability', 'double'],
    'class_features': ['feature_names', list_type(dbt.type_string())],
    'class_contributions': ['feature_contributions', list_type('double')],
} %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__deduplicated_rows') }}

),

{% if is_by_row -%}
    gathered as (

        select
            {{ prediction }},
            {% for column in details + notes -%}
                min({{ column }}) as {{ column }},
            {% endfor -%}
            {% for column in raw_values -%}
                min_by({{ column }}, explained_class) filter (where value_names is not null) as {{ column }},
            {% endfor -%}
            bool_or(is_contested)
            {% for column in details -%}
                or coalesce(min({{ column }}) != max({{ column }}), false)
            {% endfor -%} as is_contested,
            coalesce(
                min(contribution_problem),
                case when prediction_id is null then 'it lacks the prediction_id, which a row per class needs' end
            ) as contribution_problem,
            array_agg({{ record_of(fields) }}) as classes
        from log_rows
        group by {{ prediction }}

    ),

    predictions as (

        select
            *,
            {% for field in fields -%}
                {{ list_transform('classes', 'one', 'one.' ~ field) }} as {{ field }},
            {% endfor -%}
            cast(null as double) as probability,
            cast(null as double) as base_value
        from gathered

    ),
{%- endif %}

-- Nearly always, every class lists the same features in the same order.
compared as (

    select
        *,
        {{ list_length(list_distinct('class_features')) }} <= 1 as are_aligned
    from {{ 'predictions' if is_by_row else 'log_rows' }}

),

named as (

    select
        *,
        case
            when are_aligned then {{ list_item('class_features', 1) }}
            else {{ list_sort(list_distinct('flatten(class_features)')) }}
        end as all_names
    from compared

)

select
    {{ prediction }},
    {{ (details + notes + raw_values) | join(', ') }},
    is_contested,
    contribution_problem,
    probability,
    base_value,
    class_names,
    class_bases,
    class_probabilities,
    all_names as feature_names,
    -- Stands in for the values per class, which are grouped beside it.
    {{ list_transform('all_names', 'item', '0e0') }} as feature_contributions,
    case
        when are_aligned then class_contributions
        else {{ list_transform(list_places('class_names'), 'place', list_transform('all_names', 'item', list_item(
            list_item('class_contributions', 'place'), list_position(list_item('class_features', 'place'), 'item')
        ))) }}
    end as class_contributions
from named
