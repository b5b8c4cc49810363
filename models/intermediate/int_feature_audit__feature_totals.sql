{{ config(materialized='view') }}

{%- set weights = outcome_weights() %}

with statistics as (

    select
        statistics.*,
        totals.has_margin,
        statistics.status != 'pending' as is_labelled,
        case when statistics.status in ('TN', 'FP') then -1 else 1 end as toward_positive,
        case statistics.status
            {% for outcome, weight in weights.items() -%}
                when '{{ outcome }}' then {{ weight }}
            {% endfor -%}
            else 0
        end as outcome_weight
    from {{ ref('int_feature_audit__statistics') }} as statistics
    inner join {{ ref('int_feature_audit__prediction_totals') }} as totals
        on {{ same_keys('statistics', 'totals', cell_keys()) }}
    where statistics.feature is not null and not statistics.is_bias

)

select
    model_name,
    model_version,
    dataset,
    period_start,
    segment,
    feature,
    {{ scope_name() }} as scope,

    {% for outcome in outcomes() -%}
        sum(case when status = '{{ outcome }}' then hit_w else 0 end) as {{ outcome | lower }}_hits,
        sum(case when status = '{{ outcome }}' then hit_w_help else 0 end) as {{ outcome | lower }}_help,
        sum(case when status = '{{ outcome }}' and has_margin then w_decisive else 0 end) as {{ outcome | lower }}_decisive,
    {% endfor -%}

    {% for population, statuses in populations().items() -%}
        sum(case when status in {{ statuses }} then toward_positive * w_help else 0 end) as {{ population }}_w_mean,
        sum(case when status in {{ statuses }} then toward_positive * w2_help else 0 end) as {{ population }}_w2_mean,
        sum(case when status in {{ statuses }} then w_size else 0 end) as {{ population }}_w_size,
        sum(case when status in {{ statuses }} then w2_size else 0 end) as {{ population }}_w2_size,
        sum(case when status in {{ statuses }} then w2_help_sq else 0 end) as {{ population }}_w2_sq,
        {% if population != 'all' -%}
            {% for sum in ['w_effect', 'w2_effect', 'w2_effect_sq'] -%}
                sum(case when status in {{ statuses }} and has_margin then {{ sum }} else 0 end) as {{ population }}_{{ sum }},
            {% endfor -%}
        {% endif -%}
    {% endfor -%}

    sum(outcome_weight * hit_w) as score_w,
    sum(outcome_weight * hit_w_help) as score_w_help,
    {% for sum in ['w2', 'w2_help', 'w2_help_sq'] -%}
        sum(outcome_weight * outcome_weight * hit_{{ sum }}) as score_{{ sum }},
    {% endfor -%}
    sum(case when outcome_weight > 0 then hit_count else 0 end) as score_count,

    sum(case when is_labelled then hit_w_help_sq else 0 end) as hit_help_sq,
    min(case when is_labelled then hit_min_help end) as min_contrib,
    max(case when is_labelled then hit_max_help end) as max_contrib,
    min(case when is_labelled then min_help end) as min_logged_help,
    sum(case when is_labelled then value_count else 0 end) as value_count,
    sum(case when is_labelled then non_zero_count else 0 end) as non_zero_count,
    sum(case when is_labelled and has_margin then non_zero_count else 0 end) as margin_non_zero_count
from statistics
group by {{ scope_sets(['feature']) }}  -- noqa: PRS
