{{ config(materialized='ephemeral') }}

{%- set peers = scope_keys() | join(', ') %}

with classes as (

    select * from {{ ref('int_feature_audit__class_benefits') }}

),

-- Means without a cutoff, over all labelled predictions.
means as (

    select
        {{ peers }},
        feature,
        count(*) as class_count,
        count(benefit) = count(*) as has_every_benefit,
        sum(row_count) as row_count,
        max(case when size_rank = {{ least_classes() }} then row_count else 0 end) as smaller_class_row_count,
        sum(non_zero_count) as non_zero_count,
        sum(predictions) as predictions,
        sum(predictions * importance) / sum(predictions) as importance,
        sum(predictions * help_size) / sum(predictions) as help_size,
        sum(predictions * mean_help) / sum(predictions) as mean_help,
        count(case when is_measured then 1 end) as measured_count,
        avg(case when is_measured then mean_help end) as mean_class_help,
        sqrt(sum(case when is_measured then mean_help_stderr * mean_help_stderr end))
        / nullif(count(case when is_measured then 1 end), 0) as mean_class_help_stderr,
        sum(margin_non_zero_count) as margin_non_zero_count,
        sum(margin_w) as margin_w,
        sum(margin_w2) as margin_w2,
        sum(margin_w * loss_reduction) / nullif(sum(margin_w), 0) as loss_reduction,
        sum(w2_loss_reduction) as w2_loss_reduction,
        sum(w2_loss_reduction_sq) as w2_loss_reduction_sq,
        sum(share * benefit) as mixed_benefit,
        sqrt(sum(power(share * benefit_stderr, 2))) as mixed_benefit_stderr,
        sum(weighted_share * benefit) as weighted_mix,
        sqrt(sum(power(weighted_share * benefit_stderr, 2))) as weighted_mix_stderr,
        case when count(mean_loss) = count(*) then sum(weighted_share * mean_loss) end as weighted_loss,
        coalesce(sqrt(max(label_variance)), 1) as label_scale
    from classes
    group by {{ peers }}, feature

),

measures as (

    select
        *,
        {{ clip('(help_size - mean_help) / nullif(2 * help_size, 0)', 0, 1) }} as harm_share,
        case when measured_count >= {{ least_classes() }} then mean_class_help end as balanced_score,
        case when measured_count >= {{ least_classes() }} and smaller_class_row_count > 1 then mean_class_help_stderr end
            as balanced_score_stderr,
        case
            when row_count > 1
                then {{ mean_stderr('loss_reduction', 'margin_w', 'margin_w2', 'w2_loss_reduction', 'w2_loss_reduction_sq') }}
        end as loss_reduction_stderr,
        has_every_benefit and smaller_class_row_count > 0 as is_mixed,
        count(*) over (partition by {{ peers }}) as feature_count,
        avg(importance) over (partition by {{ peers }}) as mean_importance
    from means

),

benefits as (

    select
        *,
        case when margin_w > 0 then 'loss_reduction' else 'balanced_score' end as benefit_measure,
        case when is_mixed then mixed_benefit else loss_reduction end as benefit,
        case
            when class_count = 1 then loss_reduction_stderr
            -- A class of a few predictions shows too little of its spread.
            when is_mixed and measured_count < class_count then greatest(mixed_benefit_stderr, loss_reduction_stderr)
            when is_mixed and smaller_class_row_count > 1 then mixed_benefit_stderr
        end as benefit_stderr,
        case when margin_w > 0 then margin_non_zero_count else non_zero_count end >= 30
        and smaller_class_row_count >= 10 as has_enough_values,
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
    label_scale,
    help_size,
    harm_share,
    balanced_score,
    balanced_score_stderr,
    loss_reduction,
    loss_reduction_stderr,
    benefit_measure,
    benefit,
    benefit_stderr,
    case when is_mixed then weighted_mix end as weighted_benefit,
    case when is_mixed then weighted_mix_stderr end as weighted_benefit_stderr,
    weighted_loss,
    case
        when importance = 0 or importance < 0.01 * mean_importance then 'idle'
        when has_enough_values and benefit < -critical_z * benefit_stderr then 'harmful'
        when has_enough_values and benefit > critical_z * benefit_stderr then 'helpful'
        else 'inconclusive'
    end as verdict
from benefits
