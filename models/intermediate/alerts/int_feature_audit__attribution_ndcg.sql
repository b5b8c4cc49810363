{{ config(materialized='ephemeral') }}

{%- set period = 'model_name, model_version, dataset, period_start' %}

with samples as (

    select * from {{ ref('int_feature_audit__alert_samples') }}
    where population = 'all'

),

-- Mean absolute contributions need no labels. The baseline is the one that alerts start from.
baselines as (

    select
        *,
        {{ baseline_sums('baseline', 'n > 0') }}
    from samples

),

ranked as (

    select
        *,
        baseline_size_sum / baseline_n as relevance,
        row_number() over (partition by {{ period }} order by round(size_now, 10) desc, feature asc) as live_rank,
        row_number() over (partition by {{ period }} order by baseline_size_sum desc, feature asc) as baseline_rank
    from baselines
    where baseline_n > 0 and n > 0

)

select
    {{ period }},
    sum(relevance / ln(live_rank + 1)) / nullif(sum(relevance / ln(baseline_rank + 1)), 0) as attribution_ndcg
from ranked
group by {{ period }}
