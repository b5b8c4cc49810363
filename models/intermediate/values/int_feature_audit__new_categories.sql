{{ config(materialized='ephemeral') }}

{%- set series = model_keys() | join(', ') %}

with categories as (

    select
        {{ series }},
        period_start,
        feature,
        category,
        sum(row_count) as row_count,
        dense_rank() over (partition by {{ series }}, feature order by period_start) as period_number
    from {{ ref('int_feature_audit__value_statistics') }}
    where category != '{{ missing_label() }}' and period_start is not null
    group by {{ series }}, period_start, feature, category

),

dated as (

    select
        *,
        min(period_number) over (partition by {{ series }}, feature, category) as first_period_number
    from categories
    where category != '{{ other_label() }}'

),

-- A category is new in the first two periods that have it, unless the log began with it.
recent as (

    select
        *,
        row_number() over (partition by {{ series }}, period_start, feature order by row_count desc, category asc) as commonness
    from dated
    where first_period_number > 1 and period_number <= first_period_number + 1

)

select
    {{ series }},
    period_start,
    feature,
    row_count,
    category
from recent
where commonness = 1
