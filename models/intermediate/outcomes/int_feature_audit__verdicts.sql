{{ config(materialized='ephemeral') }}

{%- set peers = scope_keys() | join(', ') %}

with classes as (

    select * from {{ ref('int_feature_audit__feature_classes') }}
    where population in ('positive', 'negative')

),

-- Means without a cutoff, over all labelled predictions.
means as (

    select
        {{ peers }},
        feature,
        count(*) as class_count,
        sum(row_count) as row_count,
        min(row_count) as smaller_class_row_count,
        sum(non_zero_count) as non_zero_count,
        sum(predictions) as predictions,
        sum(predictions * size) / sum(predictions) as importance,
        sum({{ toward_truth('population') }} * predictions * mean) / sum(predictions) as mean_help,
        avg({{ toward_truth('population') }} * mean) as mean_class_help,
        sqrt(sum(mean_stderr * mean_stderr)) / count(*) as mean_class_help_stderr,
        sum(margin_non_zero_count) as margin_non_zero_count,
        sum(margin_w) as margin_w,
        sum(margin_w2) as margin_w2,
        sum(margin_w * loss_reduction) / nullif(sum(margin_w), 0) as loss_reduction,
        sum(w2_loss_reduction) as w2_loss_reduction,
        sum(w2_loss_reduction_sq) as w2_loss_reduction_sq,
        max(case when population = 'positive' then loss_reduction end) as positive_loss_reduction,
        max(case when population = 'positive' then loss_reduction_stderr end) as positive_loss_reduction_stderr,
        max(case when population = 'negative' then loss_reduction end) as negative_loss_reduction,
        max(case when population = 'negative' then loss_reduction_stderr end) as negative_loss_reduction_stderr
    from classes
    group by {{ peers }}, feature

),

measures as (

    select
        *,
        {{ clip('(importance - mean_help) / nullif(2 * importance, 0)', 0, 1) }} as harm_share,
        case when class_count = 2 then mean_class_help end as balanced_score,
        case when class_count = 2 and smaller_class_row_count > 1 then mean_class_help_stderr end as balanced_score_stderr,
        case
            when row_count > 1
                then {{ mean_stderr('loss_reduction', 'margin_w', 'margin_w2', 'w2_loss_reduction', 'w2_loss_reduction_sq') }}
        end as loss_reduction_stderr,
        count(*) over (partition by {{ peers }}) as feature_count,
        avg(importance) over (partition by {{ peers }}) as mean_importance
    from means

),

-- The benefit is what a feature is judged by: its loss reduction or, without a margin, its balanced score.
benefits as (

    select
        *,
        case when margin_w > 0 then 'loss_reduction' else 'balanced_score' end as benefit_measure,
        case when margin_w > 0 then loss_reduction else balanced_score end as benefit,
        case when margin_w > 0 then loss_reduction_stderr else balanced_score_stderr end as benefit_stderr,
        case
            when margin_w > 0 then margin_non_zero_count >= 30
            else non_zero_count >= 30 and class_count = 2 and smaller_class_row_count >= 10
        end as has_enough_values,
        {{ critical_z(0.05, 'feature_count') }} as critical_z
    from measures

)

select
    {{ peers }},
    feature,
    predictions,
    non_zero_count,
    importance,
    mean_importance,
    harm_share,
    balanced_score,
    balanced_score_stderr,
    loss_reduction,
    loss_reduction_stderr,
    positive_loss_reduction,
    positive_loss_reduction_stderr,
    negative_loss_reduction,
    negative_loss_reduction_stderr,
    benefit_measure,
    benefit,
    benefit_stderr,
    case
        when importance = 0 or importance < 0.01 * mean_importance then 'idle'
        when has_enough_values and benefit < -critical_z * benefit_stderr then 'harmful'
        when has_enough_values and benefit > critical_z * benefit_stderr then 'helpful'
        else 'inconclusive'
    end as verdict
from benefits
