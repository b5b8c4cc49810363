{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() | join(', ') %}

-- A least-squares fit of the label on a feature's contribution and on the rest of the margin, from sums alone.
with moments as (

    select * from {{ ref('int_feature_audit__' ~ ('label_moments' if 'cell_label' in task() else 'class_moments')) }}

),

rests as (

    select
        *,
        margin_variance - 2 * own_margin + own_variance as rest_variance,
        own_margin - own_variance as own_rest,
        margin_label - own_label as rest_label,
        own_variance * margin_variance - own_margin * own_margin as determinant
    from moments

),

-- Where the rest of the margin is constant or only a copy, the feature is fitted alone.
fits as (

    select
        *,
        case
            when own_variance <= 1e-12 * own_sq then 0
            when determinant <= 1e-9 * own_variance * margin_variance then own_label / own_variance
            else (own_label * rest_variance - rest_label * own_rest) / determinant
        end as own_coefficient,
        case
            when own_variance <= 1e-12 * own_sq or determinant <= 1e-9 * own_variance * margin_variance then 0
            else (rest_label * own_variance - own_label * own_rest) / determinant
        end as rest_coefficient
    from rests

),

residuals as (

    select
        *,
        greatest(label_variance - own_coefficient * own_label - rest_coefficient * rest_label, 1e-6 * label_variance)
            as residual_variance
    from fits

)

select
    {{ keys }},
    feature,
    predictions,
    first_period_start,
    last_period_start,
    smaller_class_row_count,
    own_coefficient * sqrt(abs(own_variance) / residual_variance) as signal,
    -- At the coefficient of the margin as a whole. This is what the feature adds to the signal of a copy.
    case when margin_label > 0 and margin_variance > 0 then margin_label / margin_variance else 0 end
    * sqrt(abs(own_variance) / residual_variance) as expected_signal,
    case when own_variance > 1e-12 * own_sq then own_label / sqrt(own_variance * label_variance) else 0 end as signal_alone,
    -- Not widened for overlap with other features, which would hide strong near-copies.
    label_stderr / sqrt(label_variance) as signal_stderr,
    -- These shares add up over features, so they can judge a set of them.
    own_label / nullif(sum(greatest(own_label, 0)) over (partition by {{ keys }}), 0) as separation_share
from residuals
