{{ config(materialized='ephemeral') }}

{%- set name, amount = field('e.name'), field('e.amount', 'double') %}
{%- set entries = list_entries('grouped_names', 'grouped_contributions') %}

with log_rows as (

    select
        *,
        coalesce(late_label, logged_label) as label_text
    from {{ ref('stg_feature_audit__grouped_values') }}

),

numbers as (

    select
        *,
        {{ text_to_quantity('label_text') }} as label,
        {{ text_to_quantity('logged_prediction') }} as prediction,
        coalesce(base_value, 0) + {{ list_sum('grouped_contributions') }} as raw_total
    from log_rows

),

-- A sum that gives the logged prediction is spared the search for a second bias, and for NaN.
totals as (

    select
        *,
        case
            when abs(raw_total - prediction) <= 1e-6 * abs(prediction) then raw_total
            else coalesce(base_value, 0) + coalesce({{ list_sum(list_transform(entries, 'e',
                'case when ' ~ is_finite(amount) ~ ' and (base_value is null or not ' ~ is_bias(name) ~ ') then ' ~ amount ~ ' end'
            )) }}, 0)
        end as total
    from {{ computed_once('numbers') }}

)

select
    *,
    1e0 as toward_positive,
    coalesce(prediction, total) as margin,
    case when prediction is not null then 'prediction' else 'base_value' end as margin_source,
    case when label is not null then 'any' end as true_class,
    case when coalesce(prediction, total) > label then 'over' when label is not null then 'under' end as predicted_class,
    case
        {% for text, number in {'label_text': 'label', 'logged_prediction': 'prediction'}.items() -%}
            when {{ text }} is not null and {{ number }} is null
                then
                    'its {{ number }} is "' || {{ text }} || '", which is not clearly a number up to '
                    || '{{ limits().contribution_size }}. For a classifier, set feature_audit_task to binary or multiclass'
        {% endfor -%}
        when prediction is not null then null
        when base_value is null and {{ list_length(list_filter('grouped_names', 'item', is_bias('item'))) }} = 0
            then 'it has no prediction, and no base_value to add its contributions to. Fill one in'
        when not {{ is_finite('raw_total') }}
            then 'it has no prediction, and a contribution that is NaN or infinite. Log the prediction'
    end as task_problem
from {{ computed_once('totals') }}
