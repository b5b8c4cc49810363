{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() | join(', ') %}
{%- set whole = 'over (partition by ' ~ keys ~ ')' %}

-- Seen from its true class, every label is 1, a feature's contribution is its help, and each class has an intercept.
-- What one class gains by its intercept, others lose. So the intercepts sum to 0, each weighted by share × (1 − share).
-- With two classes, these are the moments of the binary fit.
with cells as (

    select
        predictions.{{ prediction_cell_columns() | join(', predictions.') }},
        predictions.row_count,
        predictions.w,
        predictions.w2,
        statistics.w_help as w_margin,
        statistics.w_help_spread as w_margin_spread
    from {{ ref('int_feature_audit__accepted_predictions') }} as predictions
    inner join {{ ref('int_feature_audit__statistics') }} as statistics
        on {{ same_keys('predictions', 'statistics', ['batch_id', 'cell_id']) }}
    where predictions.status = 'labelled' and statistics.term_kind = 'true_margin'

),

classes as (

    select
        {{ keys }},
        true_class,
        {{ class_weight('true_class') }} as cost,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start,
        sum(row_count) as row_count,
        sum(w) as w,
        sum(w2) as w2,
        sum(w_margin) / sum(w) as mean_margin,
        {{ pooled_spread('w_margin_spread', 'w', 'w_margin') }} / sum(w) as margin_variance
    from cells
    group by {{ keys }}, true_class

),

shares as (

    select
        *,
        sum(cost * w) {{ whole }} as costed_w,
        cost * w / sum(cost * w) {{ whole }} as share,
        w / sum(w) {{ whole }} as logged_share
    from classes
    where cost > 0

),

-- The residual is what the intercepts leave of the label. A model that knew only the shares would have a gain of 0.
residuals as (

    select
        *,
        (1 - share) * sum(share * (1 - share)) {{ whole }} / nullif(sum(share * power(1 - share, 2)) {{ whole }}, 0) as residual,
        mean_margin - ({{ probability_to_margin('logged_share') }}) as margin_gain
    from shares

),

predictions as (

    select
        {{ keys }},
        sum(w) as predictions,
        min(first_period_start) as first_period_start,
        max(last_period_start) as last_period_start,
        sum(row_count) - max(row_count) as smaller_class_row_count,
        sum(share * residual) as label_variance,
        sum(share * residual * margin_gain) as margin_label,
        sum(share * margin_variance) as margin_variance_within,
        sqrt(sum(power(cost * residual / costed_w, 2) * w2)) as label_stderr
    from residuals
    group by {{ keys }}

),

-- An absent value is 0, and so adds to none of these.
helps as (

    select
        {{ keys }},
        true_class,
        feature,
        sum(w_help) as w_own,
        sum(w_help_spread + w_help * w_help / w) as w_own_sq,
        sum(w_help_margin) as w_own_margin
    from {{ ref('int_feature_audit__accepted_features') }}
    where status = 'labelled' and w > 0
    group by {{ keys }}, true_class, feature

),

features as (

    select
        helps.{{ model_keys() | join(', helps.') }},
        helps.feature,
        sum(classes.share * classes.residual * helps.w_own / classes.w) as own_label,
        sum(classes.share * helps.w_own_sq / classes.w) as own_sq,
        sum(classes.share * power(helps.w_own / classes.w, 2)) as own_mean_sq,
        sum(classes.share * (helps.w_own_margin - helps.w_own * classes.mean_margin) / classes.w) as own_margin_within
    from helps
    inner join residuals as classes on {{ same_keys('helps', 'classes', model_keys() + ['true_class']) }}
    group by helps.{{ model_keys() | join(', helps.') }}, helps.feature

)

select
    predictions.*,
    features.feature,
    features.own_label,
    features.own_sq,
    features.own_sq - features.own_mean_sq + power(features.own_label, 2) / predictions.label_variance as own_variance,
    features.own_margin_within + features.own_label * predictions.margin_label / predictions.label_variance as own_margin,
    predictions.margin_variance_within + power(predictions.margin_label, 2) / predictions.label_variance as margin_variance
from predictions
inner join features on {{ same_keys('predictions', 'features', model_keys()) }}
where predictions.label_variance > 0
