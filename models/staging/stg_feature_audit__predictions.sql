{{ config(materialized='ephemeral') }}

{%- set sign = setting('sign') %}
{%- set threshold = number_setting('threshold') %}

with log_rows as (

    {{ select_grouped_features(ref('stg_feature_audit__deduplicated')) }}

),

classes as (

    select
        *,
        case
            when logged_type in ('TP', 'FN') then true
            when logged_type in ('TN', 'FP') then false
            else {{ class_is_positive('logged_label') }}
        end as is_logged_positive,
        case
            when logged_type in ('TP', 'FP') then true
            when logged_type in ('TN', 'FN') then false
            when logged_prediction is not null then {{ class_is_positive('logged_prediction') }}
            else probability >= {{ threshold }}
        end as is_predicted_positive,
        {{ list_sum('grouped_values') }} as raw_sum
    from log_rows

),

checked as (

    select
        *,
        coalesce({{ class_is_positive('late_label') }}, is_logged_positive) as is_positive,
        -- What turns a logged value into one that points toward the positive class.
        {% if sign == 'positive_class' -%}
            1e0
        {%- elif sign == 'negative_class' -%}
            -1e0
        {%- else -%}
            case {{ 'is_predicted_positive' if sign == 'predicted_class' else 'is_logged_positive' }}
                when true then 1e0 when false then -1e0
            end
        {%- endif %} as toward_positive,
        {{ row_problem() }} as problem,
        -- Without a probability, the sum is a margin only if it holds the bias once.
        case
            when base_value is not null and probability is null then base_value + coalesce({{ list_sum(list_transform(
                list_entries('grouped_names', 'grouped_values'),
                'e',
                'case when ' ~ is_finite('e.amount') ~ ' and not ' ~ is_bias('e.name') ~ ' then e.amount end'
            )) }}, 0)
            when {{ is_finite('raw_sum') }} then coalesce(base_value, 0) + raw_sum
            else coalesce(base_value, 0) + coalesce({{ list_sum(list_filter('grouped_values', 'v', is_finite('v'))) }}, 0)
        end as logged_total
    from classes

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
            when is_positive and is_predicted_positive then 'TP'
            when is_positive then 'FN'
            when is_predicted_positive then 'FP'
            else 'TN'
        end as status,
        case when not is_positive then -1e0 else 1e0 end as toward_truth,
        coalesce({{ probability_to_margin('probability') }}, toward_positive * logged_total) as margin
    from checked

),

-- A margin on the threshold is positive. The nudge keeps it so, and keeps the distance from being 0.
measured as (

    select
        *,
        {{ true_class_margin('margin', 'toward_truth') }} as true_margin,
        margin - ({{ probability_to_margin(threshold) }}) + 1e-12 as above_threshold
    from classified

)

select
    {{ cell_hash() }} as cell_hash,
    status,
    is_predicted_positive,
    case when probability is not null then 'probability' when base_value is not null then 'base_value' else 'sum' end
        as margin_source,
    base_value is not null as has_base_value,
    case
        when status = 'rejected'
            then source_file || coalesce(', prediction_id ' || prediction_id, '') || ': ' || problem || '.'
        else prediction_id
    end as reference,
    case when problem is null then coalesce(weight, 1) else 1 end as weight,
    case when problem is null then coalesce(toward_positive, 0) * toward_truth else 0 end as toward_help,
    probability,
    true_margin,
    {{ log_loss('true_margin') }} as loss,
    -- Taking away more help than this changes the decision. NULL where the logged one did not follow the margin.
    case when (above_threshold > 0) = is_predicted_positive then toward_truth * above_threshold end as decisive_help,
    case when problem is null then logged_total else 0 end as logged_total,
    grouped_names as feature_names,
    grouped_values as feature_values
from measured
