{{ config(materialized='view') }}

{%- set keys = scope_keys() | join(', ') ~ ', feature, true_class' %}

with outcomes as (

    select * from {{ ref('int_feature_audit__feature_outcomes') }}
    where true_class is not null

),

classes as (

    select
        {{ keys }},
        sum(row_count) as row_count,
        sum(predictions) as predictions,
        sum(w2) as w2,
        sum(non_zero_count) as non_zero_count,
        sum(w_contribution) / sum(predictions) as mean_contribution,
        sum(w_contribution_size) / sum(predictions) as importance,
        sum(w_help) / sum(predictions) as mean_help,
        sum(w_size) / sum(predictions) as help_size,
        sum(w2_help) as w2_help,
        {{ pooled_spread('w2_help_spread', 'w2', 'w2_help') }} as w2_spread,
        sum(margin_non_zero_count) as margin_non_zero_count,
        sum(margin_w) as margin_w,
        sum(margin_w2) as margin_w2,
        sum(w_loss_reduction) / nullif(sum(margin_w), 0) as loss_reduction,
        sum(w2_loss_reduction) as w2_loss_reduction,
        sum(w2_loss_reduction_sq) as w2_loss_reduction_sq
    from outcomes
    group by {{ keys }}

)

select
    *,
    w2_spread / w2 as help_variance,
    {{ stderr_from_spread('mean_help', 'predictions', 'w2', 'w2_help', 'w2_spread') }} as mean_help_stderr,
    {{ mean_stderr('loss_reduction', 'margin_w', 'margin_w2', 'w2_loss_reduction', 'w2_loss_reduction_sq') }}
        as loss_reduction_stderr
from classes
