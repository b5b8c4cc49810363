{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() | join(', ') %}

with prediction_cells as (

    select
        *,
        {{ class_weight('true_class') }} as cost,
        {{ to_double(task().get('cell_label', 'null')) }} as label,
        sum(row_count) over (partition by {{ keys }}, true_class) as class_row_count
    from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled' and w_margin is not null

),

feature_cells as (

    select
        *,
        {{ class_weight('true_class') }} as cost,
        {{ to_double(task().get('cell_label', 'null')) }} as label,
        w_contribution_spread + w_contribution * w_contribution / w as w_square
    from {{ ref('int_feature_audit__accepted_features') }}
    where status = 'labelled' and w_contribution_margin is not null and w > 0

),

-- A classifier's cell has one label. A regressor's has sums of it, and of the squared error.
costed as (

    select
        {{ keys }},
        period_start,
        row_count,
        class_row_count,
        w as predictions,
        cost * w as w,
        cost * cost * w2 as w2,
        cost * w_margin as w_margin,
        cost * w_margin_spread as w_margin_spread,
        cost * coalesce(w_label, w * label) as w_label,
        cost * coalesce(w_label_spread, 0) as w_label_spread,
        cost * cost * coalesce(w2_label, w2 * label) as w2_label,
        cost * cost * coalesce(w2_label_spread, 0) as w2_label_spread,
        cost * coalesce(w_loss - power(w_label - w_margin, 2) / w, w_margin_spread) as w_error_spread
    from prediction_cells

),

predictions as (

    select
        {{ keys }},
        sum(predictions) as predictions,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start,
        sum(row_count) - ({{ least_classes() }} - 1) * max(class_row_count) as smaller_class_row_count,
        sum(w) as w,
        sum(w2) as w2,
        sum(w2_label) as w2_label,
        {{ pooled_spread('w2_label_spread', 'w2', 'w2_label') }} as w2_label_spread,
        sum(w_label) / nullif(sum(w), 0) as mean_label,
        sum(w_margin) / nullif(sum(w), 0) as mean_margin,
        {{ pooled_spread('w_label_spread', 'w', 'w_label') }} / nullif(sum(w), 0) as label_variance,
        {{ pooled_spread('w_margin_spread', 'w', 'w_margin') }} / nullif(sum(w), 0) as margin_variance,
        {{ pooled_spread('w_error_spread', 'w', '(w_label - w_margin)') }} / nullif(sum(w), 0) as error_variance
    from costed
    group by {{ keys }}

),

-- An absent value is 0, and so adds to none of these. A regressor's loss reduction is 2 × residual × own + own².
features as (

    select
        {{ keys }},
        feature,
        sum(cost * contribution_scale * w_contribution) as w_own,
        sum(cost * contribution_scale * coalesce(
            label * w_contribution, w_contribution_margin + (w_loss_reduction - w_square) / 2
        )) as w_own_label,
        sum(cost * contribution_scale * w_contribution_margin) as w_own_margin,
        sum(cost * contribution_scale * contribution_scale * w_square) as w_own_sq
    from feature_cells
    group by {{ keys }}, feature

)

select
    predictions.*,
    features.feature,
    {{ stderr_from_spread(
        'predictions.mean_label', 'predictions.w', 'predictions.w2', 'predictions.w2_label', 'predictions.w2_label_spread'
    ) }} as label_stderr,
    (predictions.label_variance + predictions.margin_variance - predictions.error_variance) / 2 as margin_label,
    features.w_own_sq / predictions.w as own_sq,
    features.w_own_sq / predictions.w - power(features.w_own / predictions.w, 2) as own_variance,
    (features.w_own_label - features.w_own * predictions.mean_label) / predictions.w as own_label,
    (features.w_own_margin - features.w_own * predictions.mean_margin) / predictions.w as own_margin
from predictions
inner join features on {{ same_keys('predictions', 'features', model_keys()) }}
where predictions.label_variance > 1e-15 * predictions.mean_label * predictions.mean_label
