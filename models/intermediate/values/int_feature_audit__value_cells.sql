{%- set feature = model_keys() | join(', ') ~ ', feature' -%}

with cells as (

    select
        *,
        case
            when not has_margin or true_class is null then null
            when {{ task().get('is_over', 'false') }} then 'over'
            else 'under'
        end as side
    from {{ ref('int_feature_audit__accepted_values') }}

),

sums as (

    select
        {{ feature }},
        category,
        low,
        high,
        {% for side in ['over', 'under'] -%}
            sum(case when side = '{{ side }}' then w_miss else 0 end) as {{ side }}_miss,
            sum(case when side = '{{ side }}' then w_loss_reduction else 0 end) as {{ side }}_gain,
            sum(case when side = '{{ side }}' then w2_loss_reduction_sq else 0 end) as {{ side }}_square,
        {% endfor -%}
        sum(row_count) as row_count
    from cells
    group by {{ feature }}, category, low, high

),

both_ends as (

    select false as is_high
    union all
    select true as is_high

),

-- For each end of a cell: the numbers in the cells that start at or below it, and in a cell of that number alone.
ends as (

    select
        sums.*,
        both_ends.is_high,
        sum(case when both_ends.is_high or sums.low is null then 0 else sums.row_count end) over (
            partition by {{ feature }} order by case when both_ends.is_high then sums.high else sums.low end
        ) as started_rows,
        max(case when sums.low = sums.high then sums.row_count end) over (
            partition by {{ feature }}, case when both_ends.is_high then sums.high else sums.low end
        ) as point_rows
    from sums
    cross join both_ends

),

spans as (

    select
        *,
        10 * ((max(started_rows) over (partition by {{ feature }}, low, high)) - started_rows)
        > max(started_rows) over (partition by {{ feature }})
        or coalesce(
            high - low > greatest(least(abs(low), abs(high)), 1)
            and max(point_rows) over (partition by {{ feature }}, low, high) > row_count,
            false
        ) as is_wide,
        max(started_rows) over (partition by {{ feature }}) as number_count
    from ends

)

-- A day with a handful of numbers, or of a sentinel, has a wide cell. It must not tie the other days' cells together.
select
    {{ feature }},
    category,
    low,
    high,
    {{ side_sums() | join(', ') }},
    row_count,
    is_wide and 20 * sum(case when is_wide then row_count else 0 end) over (partition by {{ feature }}) < number_count
        as is_set_aside
from spans
where not is_high
