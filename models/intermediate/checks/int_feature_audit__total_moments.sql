-- The total of a prediction's contributions, turned toward the positive class as feature_audit_sign declares.
with cells as (

    select
        *,
        coalesce(' in the period of ' || substr({{ to_text('period_start') }}, 1, 16), ' without a timestamp') as in_period,
        predicted_class = 'positive' as is_predicted_positive,
        w2_total_spread + w2_total * w2_total / w2 as w2_total_sq,
        w2_probability_spread + w2_probability * w2_probability / w2 as w2_probability_sq,
        -- The variance of a difference gives the covariance.
        (w2_total_spread + w2_probability_spread - w2_total_less_probability_spread) / 2
        + w2_total * w2_probability / w2 as w2_product
    from {{ ref('int_feature_audit__open_sums') }}
    where status in ('labelled', 'pending') and predicted_class is not null

),

-- Each period is judged alone, in case only it is wrong, and all together, in case each is too small to tell.
{% set keys = 'model_name, model_version, dataset, margin_source, has_margin, true_class, is_predicted_positive' -%}
means as (

    select
        {{ keys }},
        coalesce(in_period, '') as in_period,
        {{ all_true('value_count + not_finite_count = row_count * feature_count') }} as has_every_feature,
        sum(w) * sum(w) / sum(w2) as sample_size,
        sum(w2_total) / sum(w2) as mean_total,
        sum(w2_total_sq) / sum(w2) as mean_total_sq,
        sum(w2_probability) / sum(w2) as mean_probability,
        sum(w2_probability_sq) / sum(w2) as mean_probability_sq,
        sum(w2_product) / sum(w2) as mean_product,
        min(min_total) as min_total,
        max(max_total) as max_total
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
