{{ config(materialized='ephemeral') }}

{%- set feature = model_keys() | join(', ') ~ ', feature' %}
{%- set whole = 'over (partition by ' ~ feature ~ ')' %}

with cells as (

    select
        *,
        sum(over_miss) {{ whole }} as over_misses,
        sum(under_miss) {{ whole }} as under_misses
    from {{ ref('int_feature_audit__value_cells') }}

),

-- Days are cut differently. Numbers can be parted only where no day's cell reaches across.
gaps as (

    select
        *,
        case
            when low <= max(high) over (
                partition by {{ feature }} order by low, high rows between unbounded preceding and 1 preceding
            ) then 0
            else 1
        end as follows_gap
    from cells
    where category is null and not is_set_aside

),

numbered as (

    select
        *,
        sum(follows_gap) over (partition by {{ feature }} order by low, high rows unbounded preceding) as island
    from gaps

),

islands as (

    select
        {{ feature }},
        island,
        min(low) as low,
        max(high) as high,
        sum(row_count) as row_count,
        sum(row_count * (low + high) / 2) as total,
        {% for sum in side_sums() -%}
            sum({{ sum }}) as {{ sum }},
        {% endfor -%}
        max(over_misses) as over_misses,
        max(under_misses) as under_misses
    from numbered
    group by {{ feature }}, island

),

neighbours as (

    select
        *,
        count(*) {{ whole }} as island_count,
        sum(row_count) {{ whole }} as feature_rows,
        case
            when island = 1 then lead(low) over (partition by {{ feature }} order by island)
            when island = count(*) {{ whole }} then lag(high) over (partition by {{ feature }} order by island)
        end as inner_neighbour,
        sum(total) {{ whole }} - total as other_total
    from islands

),

-- A number is a range of its own if there are few, if it is common, or if it lies out as a sentinel does.
marked as (

    select
        *,
        low = high and (
            island_count <= 12
            or 10 * row_count >= feature_rows
            or (row_count >= 10 and coalesce(
                (low < 0 and inner_neighbour >= 0 and island = 1)
                or abs(low - inner_neighbour)
                > abs(inner_neighbour - other_total / nullif(feature_rows - row_count, 0)),
                false
            ))
        ) as is_apart
    from neighbours

),

counted as (

    {% set running %}partition by {{ feature }} order by island rows unbounded preceding{% endset -%}
    select
        *,
        (sum(case when is_apart then 2 else 0 end) over ({{ running }})) - case when is_apart then 1 else 0 end as stretch,
        (sum(case when is_apart then 0 else row_count end) over ({{ running }})) - row_count / 2e0 as rows_below,
        sum(case when is_apart then 0 else row_count end) {{ whole }} as spread_rows
    from marked

)

-- The other numbers form up to 50 steps of equal count, from which the ranges are made.
select
    {{ feature }},
    stretch,
    is_apart,
    min(low) as low,
    max(high) as high,
    sum(row_count) as row_count,
    max(spread_rows) as spread_rows,
    max(feature_rows) as feature_rows,
    {% for sum in side_sums() -%}
        sum({{ sum }}) as {{ sum }},
    {% endfor -%}
    max(over_misses) as over_misses,
    max(under_misses) as under_misses
from counted
group by {{ feature }}, stretch, is_apart, floor(50 * rows_below / nullif(spread_rows, 0) + 1e-9)
