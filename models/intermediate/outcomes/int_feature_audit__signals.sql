{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() | join(', ') %}

-- A least-squares fit of the label on a feature's contribution and on the rest of the margin, from sums alone.
with prediction_cells as (

    select
        *,
        {{ class_weight('true_class') }} as cost,
        case when true_class = 'positive' then 1 else 0 end as label
    from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled' and w_margin is not null

),

feature_cells as (

    select
        *,
        {{ class_weight('true_class') }} as cost,
        {{ toward_truth('true_class') }} * contribution_scale as toward_margin
    from {{ ref('int_feature_audit__accepted_features') }}
    where status = 'labelled' and w_help_margin is not null and w > 0

),

predictions as (

    select
        {{ keys }},
        sum(w) as predictions,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start,
        least(sum(label * row_count), sum((1 - label) * row_count)) as smaller_class_row_count,
        sum(cost * w) as w,
        sum(cost * cost * w2 * label) as positive_w2,
        sum(cost * cost * w2 * (1 - label)) as negative_w2,
        sum(cost * w * label) / nullif(sum(cost * w), 0) as mean_label,
        sum(cost * w_margin) / nullif(sum(cost * w), 0) as mean_margin,
        sum(cost * w_margin * label) / nullif(sum(cost * w), 0) as mean_margin_label,
        {{ pooled_spread('cost * w_margin_spread', '(cost * w)', 'cost * w_margin') }} / nullif(sum(cost * w), 0)
            as margin_variance
    from prediction_cells
    group by {{ keys }}

),

-- An absent value is 0, and so adds to none of these.
features as (

    select
        {{ keys }},
        feature,
        sum(cost * toward_margin * w_help) as w_own,
        sum(case when true_class = 'positive' then cost * toward_margin * w_help else 0 end) as w_own_label,
        sum(cost * toward_margin * w_help_margin) as w_own_margin,
        sum(cost * toward_margin * toward_margin * (w_help_spread + w_help * w_help / w)) as w_own_sq
    from feature_cells
    group by {{ keys }}, feature

),

moments as (

    select
        predictions.*,
        features.feature,
        predictions.mean_label * (1 - predictions.mean_label) as label_variance,
        predictions.mean_margin_label - predictions.mean_margin * predictions.mean_label as margin_label,
        features.w_own_sq / predictions.w as own_sq,
        features.w_own_sq / predictions.w - power(features.w_own / predictions.w, 2) as own_variance,
        (features.w_own_label - features.w_own * predictions.mean_label) / predictions.w as own_label,
        (features.w_own_margin - features.w_own * predictions.mean_margin) / predictions.w as own_margin
    from predictions
    inner join features on {{ same_keys('predictions', 'features', model_keys()) }}
    where predictions.mean_label > 0 and predictions.mean_label < 1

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
    sqrt((positive_w2 * power(1 - mean_label, 2) + negative_w2 * power(mean_label, 2)) / label_variance) / w as signal_stderr,
    -- These shares add up over features, so they can judge a set of them.
    own_label / nullif(sum(greatest(own_label, 0)) over (partition by {{ keys }}), 0) as separation_share
from residuals
