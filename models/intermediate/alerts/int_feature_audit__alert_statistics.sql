{{ config(materialized='view') }}

{%- set keys = model_keys() + ['period_start', 'feature'] %}

with features as (

    select * from {{ ref('int_feature_audit__period_features') }}
    where {{ rounded('effective_rows', 6) }} >= 10

),

harm as (

    select * from {{ ref('int_feature_audit__harm') }}

),

inputs as (

    select * from {{ ref('int_feature_audit__input_periods') }}

),

new_categories as (

    select * from {{ ref('int_feature_audit__new_categories') }}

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
-- `trouble` is the direction that counts, or 0 for both. One period must be `spike` of the baseline's deviations out,
-- or three periods running `run` swings.
-- Those with an `input_order` are about raw values, and the first that shifted says what happened.
statistics as (

    select * from (
        values
        ('mean', false, 0.33e0, 0.5e0, 0, 6, 2.5e0, null, false),
        ('size', false, 0.33e0, 0.5e0, 0, 6, 2.5e0, null, false),
        ('deviation', true, 1.33e0, 0e0, 0, 6, 3e0, null, false),
        ('correlation', true, 0.2e0, 0.5e0, 0, 6, 2.5e0, null, false),
        ('balanced_score', false, 0.27e0, 0e0, -1, 6, 2.5e0, null, false),
        ('missing_share', true, 0.33e0, 0e0, 1, 3, 2.5e0, 1, true),
        ('stuck_share', true, 0.33e0, 0e0, 1, 3, 2.5e0, 2, true),
        ('new_value_share', true, 0.33e0, 0e0, 1, 4, 2.5e0, 3, true),
        ('value_size', true, 1.33e0, 0e0, 0, 4, 2.5e0, 4, true),
        ('value_mean', true, 0e0, 0e0, 0, 6, 2.5e0, 5, false),
        ('label_correlation', true, 0.2e0, 0e0, 0, 4, 1e0, 6, false)
    ) as listed (statistic, is_ratio, tolerance, sway, trouble, spike, run, input_order, is_break)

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
        when 'missing_share' then 1e0 * inputs.missing_count / inputs.row_count
        when 'stuck_share' then 1e0 * inputs.commonest_count / inputs.row_count
        when 'new_value_share' then 1e0 * coalesce(new_categories.row_count, inputs.new_count, 0) / inputs.row_count
        when 'value_size' then case when inputs.log_size_count >= 10 then inputs.log_size_mean end
        when 'value_mean' then case when inputs.number_count >= 10 then inputs.number_mean end
        when 'label_correlation'
            then case when inputs.labelled_count >= 10 and padded.worth is not null then inputs.label_correlation end
    end as value,
    case statistics.statistic
        when 'mean' then power(padded.deviation, 2) / padded.effective_rows
        when 'size' then abs(power(padded.deviation, 2) + power(padded.mean, 2) - power(padded.size, 2)) / padded.effective_rows
        when 'balanced_score' then power(padded.balanced_score_stderr, 2)
        when 'deviation' then power(padded.deviation / padded.padded_deviation, 2) / padded.effective_rows
        when 'correlation' then power(padded.deviation / padded.padded_deviation, 2) / padded.effective_rows
        when 'value_size' then inputs.log_size_variance / inputs.log_size_count
        when 'value_mean'
            then inputs.number_variance * greatest(1e0 / inputs.number_count, power({{ number_setting('min_shift') }}, 2))
        -- Twice its error, since one swing is enough.
        when 'label_correlation' then 4e0 / inputs.labelled_count
        else 0.25e0 / inputs.row_count
    end as sampling_variance,
    case statistics.statistic
        when 'new_value_share' then {{ value_text('new_categories.category', 'inputs.new_number') }}
        when 'stuck_share' then {{ value_text('inputs.commonest_category', 'inputs.commonest_number') }}
    end as named_value,
    -- Real inputs drift, reach new numbers and dwell on some. Those changes only explain a shift.
    case statistics.statistic
        when 'value_mean' then false
        when 'stuck_share' then 10 * inputs.commonest_count >= 9 * inputs.row_count
        when 'new_value_share' then new_categories.category is not null
        else true
    end as can_open
from padded
cross join statistics
left join inputs on {{ same_keys('padded', 'inputs', keys) }}
left join new_categories on {{ same_keys('padded', 'new_categories', keys) }}
where
    (statistics.input_order is null or inputs.feature is not null)
    -- A broken input shows in fewer rows than a shift does.
    and (padded.has_enough_rows or statistics.is_break)
