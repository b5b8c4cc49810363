{{ config(materialized='ephemeral') }}

{%- set keys = scope_keys() | join(', ') ~ ', feature' %}

with outcomes as (

    select
        *,
        {{ weight_of(task().weighed_by) }} as outcome_weight,
        {{ task().is_right }} as is_right
    from {{ ref('int_feature_audit__feature_outcomes') }}

),

weighted as (

    select
        *,
        outcome_weight * outcome_weight * hit_w2 as score_w2,
        outcome_weight * outcome_weight * hit_w2_help as score_w2_help,
        outcome_weight * outcome_weight * hit_w2_help_spread as score_w2_help_spread,
        case when outcome is not null then hits end as labelled_hits
    from outcomes

),

-- Outcomes become columns: the building blocks of the score, and of your own metrics.
per_feature as (

    select
        {{ keys }},
        {{ sum_on('TP', 'hit_help') }} as tp_help,
        {{ sum_on('FP', 'hit_help') }} as fp_help,
        {{ sum_on('TN', 'hit_help') }} as tn_help,
        {{ sum_on('FN', 'hit_help') }} as fn_help,
        {{ sum_on('TP', 'hits') }} as tp_hits,
        {{ sum_on('FP', 'hits') }} as fp_hits,
        {{ sum_on('TN', 'hits') }} as tn_hits,
        {{ sum_on('FN', 'hits') }} as fn_hits,
        {{ sum_on('TP', 'predictions') }} as tp_predictions,
        {{ sum_on('FP', 'predictions') }} as fp_predictions,
        {{ sum_on('TN', 'predictions') }} as tn_predictions,
        {{ sum_on('FN', 'predictions') }} as fn_predictions,
        {{ sum_on('TP', 'w_decisive') }} as tp_decisive,
        {{ sum_on('FP', 'w_decisive') }} as fp_decisive,
        {{ sum_on('TN', 'w_decisive') }} as tn_decisive,
        {{ sum_on('FN', 'w_decisive') }} as fn_decisive,
        {{ sum_on('over', 'hit_help') }} as over_help,
        {{ sum_on('under', 'hit_help') }} as under_help,
        {{ sum_on('over', 'hits') }} as over_hits,
        {{ sum_on('under', 'hits') }} as under_hits,

        sum(case is_right when true then hits when false then 0 end) as right_hits,
        sum(case is_right when true then 0 when false then hits end) as wrong_hits,
        sum(case is_right when true then w_decisive when false then 0 end) as right_decisive,
        sum(case is_right when true then 0 when false then w_decisive end) as wrong_decisive,
        sum({{ error_weight('true_class') }} * case is_right when true then w_decisive when false then -w_decisive end)
            as net_decisive,
        {{ any_true('lacks_threshold') }} as lacks_threshold,

        coalesce(sum(labelled_hits), 0) as hits,
        min(case when outcome is not null then hit_min_help end) as min_contrib,
        max(case when outcome is not null then hit_max_help end) as max_contrib,
        min(case when outcome is not null then min_help end) as lowest_help,
        {{ pooled_spread('case when outcome is not null then hit_help_spread end', 'labelled_hits', 'hit_help') }} as help_spread,

        sum(case when outcome_weight > 0 then hit_count end) as score_count,
        sum(outcome_weight * hits) as score_w,
        sum(outcome_weight * hit_help) / nullif(sum(outcome_weight * hits), 0) as weighted_mean_help,
        sum(score_w2) as score_w2,
        sum(score_w2_help) as score_w2_help,
        {{ pooled_spread('score_w2_help_spread', 'score_w2', 'score_w2_help') }} as score_w2_help_spread
    from weighted
    group by {{ keys }}

)

select
    {{ keys }},
    tp_help,
    fp_help,
    tn_help,
    fn_help,
    tp_hits,
    fp_hits,
    tn_hits,
    fn_hits,
    tp_predictions,
    fp_predictions,
    tn_predictions,
    fn_predictions,
    over_help,
    under_help,
    over_hits,
    under_hits,
    tp_decisive,
    fp_decisive,
    tn_decisive,
    fn_decisive,
    right_decisive,
    wrong_decisive,
    net_decisive,
    lacks_threshold,
    hits,
    tp_help / nullif(tp_hits, 0) as tp_score,
    fp_help / nullif(fp_hits, 0) as fp_score,
    tn_help / nullif(tn_hits, 0) as tn_score,
    fn_help / nullif(fn_hits, 0) as fn_score,
    over_help / nullif(over_hits, 0) as over_score,
    under_help / nullif(under_hits, 0) as under_score,
    right_hits / nullif(wrong_hits, 0) as true_false_ratio,
    min_contrib,
    max_contrib,
    lowest_help,
    case
        when hits <= 1 then null
        when min_contrib = max_contrib then 0
        else sqrt(help_spread / (hits - 1))
    end as contrib_std,
    weighted_mean_help,
    -- One value says nothing about spread.
    case
        when score_count > 1 and min_contrib = max_contrib then 0
        when score_count > 1
            then {{ stderr_from_spread('weighted_mean_help', 'score_w', 'score_w2', 'score_w2_help', 'score_w2_help_spread') }}
    end as weighted_mean_help_stderr
from per_feature
