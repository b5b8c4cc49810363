{{ config(materialized='ephemeral') }}

{%- set name, amount = field('e.name'), field('e.amount', 'double') %}
{%- set sign = setting('sign') %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__grouped_values') }}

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
            else probability >= {{ number_setting('threshold') }}
        end as is_predicted_positive
    from {{ computed_once('log_rows') }}

),

signed as (

    select
        *,
        coalesce({{ class_is_positive('late_label') }}, is_logged_positive) as is_positive,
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
    from {{ computed_once('classes') }}

),

totals as (

    select
        *,
        -- Without a probability, the sum is a margin only if it holds the bias once.
        toward_positive * case
            when base_value is not null and probability is null then base_value + coalesce({{ list_sum(list_transform(
                list_entries('grouped_names', 'grouped_contributions'),
                'e',
                'case when ' ~ is_finite(amount) ~ ' and not ' ~ is_bias(name) ~ ' then ' ~ amount ~ ' end'
            )) }}, 0)
            when {{ is_finite('raw_sum') }} then coalesce(base_value, 0) + raw_sum
            else coalesce(base_value, 0) + coalesce({{ list_sum(list_filter('grouped_contributions', 'v', is_finite('v'))) }}, 0)
        end as total
    from {{ computed_once('signed') }}

),

-- Where the probability is only the total's, rounded, the total is the more exact margin.
margins as (

    select
        *,
        {{ margin_to_probability('total') }} as total_probability,
        probability is null or coalesce(
            base_value is not null and abs({{ margin_to_probability('total') }} - probability) <= case
                when abs(probability - {{ rounded('probability', 2) }}) <= 6e-8 * probability then 5.001e-3
                when abs(probability - {{ rounded('probability', 3) }}) <= 6e-8 * probability then 5.001e-4
                when abs(probability - {{ rounded('probability', 4) }}) <= 6e-8 * probability then 5.001e-5
            end,
            false
        ) as is_total_the_margin
    from {{ computed_once('totals') }}

)

select
    *,
    {{ class_of('is_positive') }} as true_class,
    {{ class_of('is_predicted_positive') }} as predicted_class,
    case when is_total_the_margin then total else {{ probability_to_margin('probability') }} end as margin,
    case when is_total_the_margin then total_probability else probability end as margin_probability,
    case
        when probability is not null then 'probability'
        when base_value is not null then 'base_value'
        else 'sum'
    end as margin_source,
    {{ probability_to_margin(number_setting('threshold')) }} as threshold_margin,
    case
        when logged_type not in ('TP', 'FP', 'TN', 'FN', 'PENDING', 'NAN', 'NULL', 'NONE', 'NA', 'N/A', {{ text_literal('\\N') }})
            then
                'its type is "' || logged_type || '", not TP, FP, TN, FN or empty. '
                || 'If that column is not the outcome, set feature_audit_columns: {type: null}'
        {% for column, role in [('logged_label', 'label'), ('late_label', 'label'), ('logged_prediction', 'prediction')] -%}
            when {{ column }} is not null and {{ class_is_positive(column) }} is null
                then 'its {{ role }} is "' || {{ column }} || {{ text_literal(
                    '", which is neither ' ~ positive_classes()[0] ~ ' nor ' ~ (negative_classes() or ['the other class'])[0]
                    ~ '. For another pair of labels, set feature_audit_positive_label. For a model that is not '
                    ~ 'binary, set feature_audit_task to multiclass or regression'
                    ~ ('. If this is a probability, name it as such in feature_audit_columns' if role == 'prediction' else '')
                ) }}
        {% endfor -%}
        when
            is_logged_positive != {{ class_is_positive('logged_label') }}
            or is_predicted_positive != {{ class_is_positive('logged_prediction') }}
            then
                'its type ' || logged_type || ' contradicts its label or prediction. '
                || 'Correct it, or turn one off with feature_audit_columns: {type: null}'
        when not ({{ is_finite('probability') }} and probability between 0 and 1)
            then
                'its probability is ' || {{ to_text('probability') }}
                || ', not from 0 to 1. Name the probability of a binary classifier in feature_audit_columns'
        when is_predicted_positive is null and coalesce(late_label, logged_label) is not null
            then 'it has a label, but no prediction or probability. Fill one in'
        {% if setting('sign') == 'true_label' -%}
            when is_logged_positive is null and late_label is not null
                then 'feature_audit_sign is true_label, but its label came later than its contributions. Correct the sign'
        {%- endif %}
    end as task_problem
from {{ computed_once('margins') }}
