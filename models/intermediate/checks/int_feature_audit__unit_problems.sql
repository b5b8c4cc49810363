{{ config(materialized='ephemeral') }}

{%- set declared = setting('units') %}
{%- set other = 'probability' if declared == 'log_odds' else 'log_odds' %}
{%- set threshold = number_setting('threshold') %}

with moments as (

    select * from {{ ref('int_feature_audit__total_moments') }}

),

pooled as (

    select
        subject,
        in_period,
        margin_source,
        has_margin,
        min(min_total) as min_total,
        max(max_total) as max_total,
        sum(sample_size * total_variance) as total_spread,
        sum(sample_size * probability_variance) as probability_spread,
        sum(sample_size * covariance) as joint_spread,
        sum(sample_size) as sample_size,
        sum(sample_size * (total_variance + mean_total * mean_total)) / sum(sample_size) as mean_total_sq,
        min(case when is_predicted_positive then mean_total end) as mean_of_positives,
        max(case when not is_predicted_positive then mean_total end) as mean_of_negatives
    from moments
    group by subject, in_period, margin_source, has_margin
    having sum(sample_size) >= 30

),

contradictions as (

    select subject
    from pooled
    where
        {% if declared == 'log_odds' -%}
            min_total >= -1.05 and max_total <= 1.05 and case
                -- The totals follow the probability one to one. Log-odds move at least four times as fast.
                when margin_source = 'probability'
                    then probability_spread > 1e-9
                    and total_spread - 2 * joint_spread + probability_spread < 0.25 * probability_spread
                -- The margins are never negative, and divide the predictions at the threshold itself.
                else
                    has_margin and min_total >= -0.05 and mean_of_negatives < {{ threshold }}
                    and mean_of_negatives > {{ probability_to_margin(threshold) }}
                    and coalesce(mean_of_positives, 1) >= {{ threshold }}
            end
        {%- else -%}
            -- The totals are larger than any probability, or move much faster than the logged one. A calibration can
            -- explain that for totals that fit between 0 and 1, unless they move as fast as log-odds.
            mean_total_sq > 1.2 or (
                margin_source = 'probability' and probability_spread > 1e-9
                and joint_spread > case when max_total - min_total <= 1.05 then 3.9 else 2.5 end * probability_spread
                and joint_spread * joint_spread > 0.1 * total_spread * probability_spread
            )
        {%- endif %}
    order by in_period, subject
    limit 1

)

select
    6 as priority,
    {{ text_literal(log_name()) }} || ': feature_audit_units is {{ declared }}, but the contributions of ' || subject
    || ' add up on another scale. They fit feature_audit_units: {{ other }}.' as message
from contradictions
