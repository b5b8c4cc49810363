{{ materialized_as('view') }}

{%- set has_values = value_columns(ref('stg_feature_audit__gathered_rows')) %}
{%- set value_name = list_item('grouped_value_names', 'place') %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__' ~ task().rows) }}

),

checked as (

    select
        *,
        {% if has_values -%}
            {{ list_hash('grouped_value_names') }} = {{ list_hash('grouped_names') }} as are_values_in_order,
        {% endif -%}
        case
            when unreadable_cell is not null then unreadable_cell
            when contribution_problem is not null then contribution_problem
            when {{ list_length('feature_names') }} > {{ limits().features_per_prediction }}
                then 'it has more features than the limit of {{ limits().features_per_prediction }}. Log only the largest'
            when label_problem is not null then label_problem
            when task_problem is not null then task_problem
            when is_contested
                then 'that id has rows that differ. Remove one, or add a loaded_at column so that the latest wins'
            when not ({{ is_finite('weight') }} and weight between 0 and 1e12)
                then
                    'its weight is ' || {{ to_text('weight') }}
                    || '. If that column is not a row weight, set feature_audit_columns: {weight: null}'
        end as problem
    from {{ computed_once('log_rows') }}

),

classified as (

    select
        *,
        case
            when is_duplicate then 'duplicate'
            when
                problem is not null and contribution_problem = {{ no_contributions() }} and probability is null
                and coalesce(prediction_id, logged_type, logged_label, logged_prediction) is null then 'blank'
            when problem is not null then 'rejected'
            when weight = 0 then 'weightless'
            when toward_positive is null then 'unsigned'
            when true_class is null then 'pending'
            else 'labelled'
        end as status
    from {{ computed_once('checked') }}

)

select
    prediction_id,
    model_name,
    model_version,
    dataset,
    segment,
    logged_time,
    slice_start,
    period_start,
    status,
    is_duplicate,
    case
        when status = 'rejected'
            then source_file || coalesce(', prediction_id ' || prediction_id, '') || ': ' || problem || '.'
    end as rejection,
    true_class,
    predicted_class,
    coalesce(weight, 1) as weight,
    probability,
    base_value,
    base_value_column,
    total,
    margin,
    margin_source,
    {% for column in task_scan().columns -%}
        {{ column }},
    {% endfor -%}
    toward_positive,
    {% if has_values -%}
        grouped_value_names as value_names,
        grouped_value_numbers as value_numbers,
        grouped_value_texts as value_texts,
        are_values_in_order,
        case when not are_values_in_order and not {{ list_has_all('grouped_names', 'grouped_value_names') }} then {{ list_filter(
            list_places('grouped_value_names'), 'place',
            value_name ~ ' is not null and ' ~ list_position('grouped_names', value_name) ~ ' is null'
        ) }} end as unlisted_places,
    {% endif -%}
    grouped_names as feature_names,
    {{ 'first_amounts' if task().explains_each_class else 'grouped_contributions' }} as feature_contributions
from {{ computed_once('classified') }}
