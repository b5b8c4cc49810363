{{ config(materialized='view') }}

{%- set keys = scope_keys() | join(', ') ~ ', feature' %}

with outcomes as (

    select
        *,
        {{ toward_truth('true_class') }} * w_help as w_contribution,
        {{ toward_truth('true_class') }} * w2_help as w2_contribution
    from {{ ref('int_feature_audit__feature_outcomes') }}

),

populations as (

    select
        {{ keys }},
        case when grouping(true_class) = 1 then 'all' else coalesce(true_class, 'pending') end as population,
        sum(row_count) as row_count,
        sum(predictions) as predictions,
        sum(w2) as w2,
        sum(non_zero_count) as non_zero_count,
        sum(w_contribution) / sum(predictions) as mean,
        sum(w2_contribution) as w2_contribution,
        {{ pooled_spread('w2_help_spread', 'w2', 'w2_contribution') }} as w2_spread,
        sum(w_size) / sum(predictions) as size,
        sum(w2_size) as w2_size,
        sum(margin_non_zero_count) as margin_non_zero_count,
        sum(margin_w) as margin_w,
        sum(margin_w2) as margin_w2,
        sum(w_loss_reduction) / nullif(sum(margin_w), 0) as loss_reduction,
        sum(w2_loss_reduction) as w2_loss_reduction,
        sum(w2_loss_reduction_sq) as w2_loss_reduction_sq
    from outcomes
    group by {{ keys }}, rollup(true_class)

)

select
    {{ keys }},
    population,
    row_count,
    predictions,
    non_zero_count,
    mean,
    sqrt(w2_spread / w2) as deviation,
    {{ stderr_from_spread('mean', 'predictions', 'w2', 'w2_contribution', 'w2_spread') }} as mean_stderr,
    size,
    {{ mean_stderr('size', 'predictions', 'w2', 'w2_size', '(w2_spread + w2_contribution * w2_contribution / w2)') }}
        as size_stderr,
    margin_non_zero_count,
    margin_w,
    margin_w2,
    w2_loss_reduction,
    w2_loss_reduction_sq,
    case when population in ('positive', 'negative') then loss_reduction end as loss_reduction,
    case
        when population in ('positive', 'negative')
            then {{ mean_stderr('loss_reduction', 'margin_w', 'margin_w2', 'w2_loss_reduction', 'w2_loss_reduction_sq') }}
    end as loss_reduction_stderr
from populations
