{{ materialized_as('view') }}

{%- set sign = setting('sign') %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__checked_rows') }}

),

signed as (

    select
        *,
        {% if sign == 'positive_class' -%}
            1e0
        {%- elif sign == 'negative_class' -%}
            -1e0
        {%- else -%}
            case {{ 'is_predicted_positive' if sign == 'predicted_class' else 'is_logged_positive' }}
                when true then 1e0 when false then -1e0
            end
        {%- endif %} as toward_positive,
        {{ list_sum('grouped_contributions') }} as raw_sum
    from log_rows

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
            when is_positive is null then 'pending'
            else 'labelled'
        end as status,
        -- Without a probability, the sum is a margin only if it holds the bias once.
        toward_positive * case
            when base_value is not null and probability is null then base_value + coalesce({{ list_sum(list_transform(
                list_entries('grouped_names', 'grouped_contributions'),
                'e',
                'case when ' ~ is_finite('e.amount') ~ ' and not ' ~ is_bias('e.name') ~ ' then e.amount end'
            )) }}, 0)
            when {{ is_finite('raw_sum') }} then coalesce(base_value, 0) + raw_sum
            else coalesce(base_value, 0) + coalesce({{ list_sum(list_filter('grouped_contributions', 'v', is_finite('v'))) }}, 0)
        end as total
    from signed

),

-- Where the probability is only the total's, rounded, the total is the more exact margin.
margins as (

    select
        *,
        {{ margin_to_probability('total') }} as total_probability,
        probability is null or coalesce(
            base_value is not null and abs({{ margin_to_probability('total') }} - probability) <= case
                when abs(probability - round(probability, 2)) <= 6e-8 * probability then 5.001e-3
                when abs(probability - round(probability, 3)) <= 6e-8 * probability then 5.001e-4
                when abs(probability - round(probability, 4)) <= 6e-8 * probability then 5.001e-5
            end,
            false
        ) as is_total_the_margin
    from classified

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
    case
        when status = 'rejected'
            then source_file || coalesce(', prediction_id ' || prediction_id, '') || ': ' || problem || '.'
    end as rejection,
    {{ class_of('is_positive') }} as true_class,
    {{ class_of('is_predicted_positive') }} as predicted_class,
    coalesce(weight, 1) as weight,
    probability,
    base_value,
    base_value_column,
    total,
    case when is_total_the_margin then total else {{ probability_to_margin('probability') }} end as margin,
    case when is_total_the_margin then total_probability else probability end as margin_probability,
    case
        when probability is not null then 'probability'
        when base_value is not null then 'base_value'
        else 'sum'
    end as margin_source,
    {{ probability_to_margin(number_setting('threshold')) }} as threshold_margin,
    toward_positive,
    grouped_names as feature_names,
    grouped_contributions as feature_contributions
from margins
