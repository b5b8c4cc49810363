{{ config(materialized='ephemeral') }}

{%- set keys = scope_keys() | join(', ') ~ ', feature' %}

with outcomes as (

    select
        *,
        case outcome
            {% for outcome, weight in outcome_weights().items() -%}
                when '{{ outcome }}' then {{ weight }}
            {% endfor -%}
        end as outcome_weight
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
        sum(case when outcome = 'TP' then hit_help else 0 end) as tp_help,
        sum(case when outcome = 'FP' then hit_help else 0 end) as fp_help,
        sum(case when outcome = 'TN' then hit_help else 0 end) as tn_help,
        sum(case when outcome = 'FN' then hit_help else 0 end) as fn_help,
        sum(case when outcome = 'TP' then hits else 0 end) as tp_hits,
        sum(case when outcome = 'FP' then hits else 0 end) as fp_hits,
        sum(case when outcome = 'TN' then hits else 0 end) as tn_hits,
        sum(case when outcome = 'FN' then hits else 0 end) as fn_hits,
        sum(case when outcome = 'TP' then predictions else 0 end) as tp_predictions,
        sum(case when outcome = 'FP' then predictions else 0 end) as fp_predictions,
        sum(case when outcome = 'TN' then predictions else 0 end) as tn_predictions,
        sum(case when outcome = 'FN' then predictions else 0 end) as fn_predictions,
        sum(case when outcome = 'TP' then w_decisive else 0 end) as tp_decisive,
        sum(case when outcome = 'FP' then w_decisive else 0 end) as fp_decisive,
        sum(case when outcome = 'TN' then w_decisive else 0 end) as tn_decisive,
        sum(case when outcome = 'FN' then w_decisive else 0 end) as fn_decisive,
        max(lacks_threshold) as lacks_threshold,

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
    case when not lacks_threshold then tp_decisive end as tp_decisive,
    case when not lacks_threshold then fp_decisive end as fp_decisive,
    case when not lacks_threshold then tn_decisive end as tn_decisive,
    case when not lacks_threshold then fn_decisive end as fn_decisive,
    hits,
    tp_help / nullif(tp_hits, 0) as tp_score,
    fp_help / nullif(fp_hits, 0) as fp_score,
    tn_help / nullif(tn_hits, 0) as tn_score,
    fn_help / nullif(fn_hits, 0) as fn_score,
    (tp_hits + tn_hits) / nullif(fp_hits + fn_hits, 0) as true_false_ratio,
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
