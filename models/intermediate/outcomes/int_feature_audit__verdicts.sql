{{ config(materialized='ephemeral') }}

{%- set peers = scope_keys() | join(', ') %}

with classes as (

    select * from {{ ref('int_feature_audit__feature_classes') }}
    where population in ('positive', 'negative')

),

calibration as (

    select * from {{ ref('int_feature_audit__calibration') }}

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
        -- Its mean exceeds its deviation.
        2 * power(sum(predictions * mean), 2) > sum(predictions) * sum(predictions * (deviation * deviation + mean * mean))
            as is_nearly_constant,
        {% for class in ['positive', 'negative'] -%}
            {% for measure in ['loss_reduction', 'loss_reduction_stderr', 'mean', 'mean_stderr'] -%}
                max(case when population = '{{ class }}' then {{ measure }} end) as {{ class }}_{{ measure }},
            {% endfor -%}
        {% endfor -%}
        sum(case when population = 'positive' then margin_w end) / nullif(sum(margin_w), 0) as positive_share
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

shares as (

    select
        measures.*,
        calibration.calibrated_share,
        {{ probability_to_margin('calibration.calibrated_share') }} - ({{ probability_to_margin('measures.positive_share') }})
            as intercept_error
    from measures
    left join calibration on {{ same_keys('measures', 'calibration', scope_keys()) }}

),

-- A feature is judged by its loss reduction or, without a margin, by its help. The classes are mixed as the model
-- expects them, so that its calibration is no feature's fault: unless the feature's own offset is half the error.
class_benefits as (

    select
        *,
        case when margin_w > 0 then 'loss_reduction' else 'balanced_score' end as benefit_measure,
        case
            when margin_w = 0 then 0.5e0
            when
                is_nearly_constant or least(
                    intercept_error * {{ class_mix('positive_share', 'positive_mean', 'negative_mean') }},
                    intercept_error * {{ class_mix('calibrated_share', 'positive_mean', 'negative_mean') }}
                ) > intercept_error * intercept_error / 2
                then positive_share
            else coalesce(calibrated_share, positive_share)
        end as benefit_positive_share,
        {% for class, sign in {'positive': '', 'negative': '-'}.items() -%}
            case when margin_w > 0 then {{ class }}_loss_reduction else {{ sign }}{{ class }}_mean end as {{ class }}_benefit,
            case when margin_w > 0 then {{ class }}_loss_reduction_stderr else {{ class }}_mean_stderr end
                as {{ class }}_benefit_stderr,
        {% endfor -%}
        case when margin_w > 0 then margin_non_zero_count else non_zero_count end >= 30
        and class_count = 2 and smaller_class_row_count >= 10 as has_enough_values
    from shares

),

benefits as (

    select
        *,
        coalesce({{ class_mix('benefit_positive_share', 'positive_benefit', 'negative_benefit') }}, loss_reduction) as benefit,
        case
            when class_count = 1 then loss_reduction_stderr
            when smaller_class_row_count > 1
                then {{ class_mix_stderr('benefit_positive_share', 'positive_benefit_stderr', 'negative_benefit_stderr') }}
        end as benefit_stderr,
        {{ critical_z(0.05, 'feature_count') }} as critical_z
    from class_benefits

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
    benefit_positive_share,
    positive_benefit,
    positive_benefit_stderr,
    negative_benefit,
    negative_benefit_stderr,
    case
        when importance = 0 or importance < 0.01 * mean_importance then 'idle'
        when has_enough_values and benefit < -critical_z * benefit_stderr then 'harmful'
        when has_enough_values and benefit > critical_z * benefit_stderr then 'helpful'
        else 'inconclusive'
    end as verdict
from benefits
