{{ config(materialized='ephemeral') }}

{%- set period = 'model_name, model_version, dataset, period_start' %}

with features as (

    select
        *,
        period_number as baseline_place
    from {{ ref('int_feature_audit__period_features') }}

),

-- Mean absolute contributions need no labels.
baselines as (

    select
        *,
        sum(effective_rows * size) over ({{ baseline(['feature']) }})
        / sum(effective_rows) over ({{ baseline(['feature']) }}) as relevance
    from features

),

ranked as (

    select
        *,
        row_number() over (partition by {{ period }} order by {{ sort_key('size') }} desc, feature asc) as live_rank,
        row_number() over (partition by {{ period }} order by {{ sort_key('relevance') }} desc, feature asc) as baseline_rank
    from baselines
    where relevance is not null

)

select
    {{ period }},
    sum(relevance / ln(live_rank + 1)) / nullif(sum(relevance / ln(baseline_rank + 1)), 0) as attribution_ndcg
from ranked
group by {{ period }}
