{{ config(materialized='view') }}

with features as (

    select * from {{ ref('int_feature_audit__period_features') }}
    where has_enough_rows

),

harm as (

    select * from {{ ref('int_feature_audit__harm') }}

),

-- Padding keeps the ratios of a feature that hardly varies from being all noise.
padded as (

    select
        features.*,
        harm.is_harmed,
        features.deviation + 1e-12 + avg(features.size) over (
            partition by features.model_name, features.model_version, features.dataset, features.period_number
        ) / 50 as padded_deviation
    from features
    inner join harm on {{ same_keys('features', 'harm', model_keys() + ['period_number', 'feature']) }}

),

-- `tolerance` times feature_audit_min_shift is the least swing. `sway` is how far the rest of the model can take it along.
statistics (statistic, is_ratio, tolerance, sway) as (

    values
    ('mean', false, 0.33e0, 0.5e0),
    ('size', false, 0.33e0, 0.5e0),
    ('deviation', true, 1.33e0, 0e0),
    ('correlation', true, 0.2e0, 0.5e0),
    ('balanced_score', false, 0.27e0, 0e0)

)

select
    padded.*,
    statistics.*,
    case statistics.statistic
        when 'mean' then padded.mean
        when 'size' then padded.size
        when 'deviation' then ln(padded.padded_deviation)
        when 'correlation' then padded.rest_covariance / padded.padded_deviation / nullif(padded.rest_deviation, 0)
        when 'balanced_score' then padded.balanced_score
    end as value,
    case statistics.statistic
        when 'mean' then power(padded.deviation, 2) / padded.effective_rows
        when 'size' then abs(power(padded.deviation, 2) + power(padded.mean, 2) - power(padded.size, 2)) / padded.effective_rows
        when 'balanced_score' then power(padded.balanced_score_stderr, 2)
        else power(padded.deviation / padded.padded_deviation, 2) / padded.effective_rows
    end as sampling_variance
from padded
cross join statistics
