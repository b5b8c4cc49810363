{{ config(materialized='ephemeral') }}

-- The total of a prediction's contributions, turned toward the positive class as feature_audit_sign declares.
with cells as (

    select
        *,
        coalesce(' in the period of ' || substr({{ to_text('period_start') }}, 1, 16), ' without a timestamp') as in_period,
        case when status in ('TN', 'FP') then -1 else 1 end as toward_positive
    from {{ ref('int_feature_audit__prediction_totals') }}
    where status in ('TP', 'FP', 'TN', 'FN', 'pending') and is_predicted_positive is not null

),

-- Each period is judged alone, in case only it is wrong, and all together, in case each is too small to tell.
{% set keys = 'model_name, model_version, dataset, margin_source, has_margin, status, is_predicted_positive' -%}
means as (

    select
        {{ keys }},
        coalesce(in_period, '') as in_period,
        min(value_count + not_finite_count = row_count * feature_count) as has_every_feature,
        sum(w) * sum(w) / sum(w2) as sample_size,
        sum(toward_positive * w2_total) / sum(w2) as mean_total,
        sum(w2_total_sq) / sum(w2) as mean_total_sq,
        sum(w2_probability) / sum(w2) as mean_probability,
        sum(w2_probability_sq) / sum(w2) as mean_probability_sq,
        sum(toward_positive * w2_total_probability) / sum(w2) as mean_product,
        min(least(toward_positive * min_total, toward_positive * max_total)) as min_total,
        max(greatest(toward_positive * min_total, toward_positive * max_total)) as max_total
    from cells
    group by {{ keys }}, rollup(in_period)

)

select
    *,
    'model ' || model_name || ', version ' || model_version || ', dataset ' || dataset || in_period as subject,
    abs(mean_total_sq - mean_total * mean_total) as total_variance,
    abs(mean_probability_sq - mean_probability * mean_probability) as probability_variance,
    mean_product - mean_total * mean_probability as covariance
from means
where sample_size >= 10
