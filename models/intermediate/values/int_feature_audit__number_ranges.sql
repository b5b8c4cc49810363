{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() + ['feature'] %}
{%- set feature = keys | join(', ') %}
{%- set sums = side_sums() + ['row_count'] %}

with steps as (

    select
        *
        {%- for sum in sums %},
            sum({{ sum }}) over (partition by {{ feature }} order by low rows unbounded preceding) as {{ sum }}_so_far
        {%- endfor %}
    from {{ ref('int_feature_audit__value_steps') }}

),

runs as (

    select
        firsts.{{ keys | join(', firsts.') }},
        firsts.low,
        lasts.high,
        {% for sum in sums -%}
            lasts.{{ sum }}_so_far - firsts.{{ sum }}_so_far + firsts.{{ sum }} as {{ sum }},
        {% endfor -%}
        firsts.over_misses,
        firsts.under_misses,
        lasts.over_square_so_far,
        lasts.under_square_so_far
    from steps as firsts
    inner join steps as lasts on {{ same_keys('firsts', 'lasts', keys) }} and firsts.low <= lasts.low

),

weighed_runs as (

    select
        *,
        {{ balancing_weight('over_misses', 'over_miss / nullif(over_misses, 0)', '0.1e0') }} as over_weight,
        {{ balancing_weight('under_misses', 'under_miss / nullif(under_misses, 0)', '0.1e0') }} as under_weight
    from runs

),

-- Every run of steps, with its benefit in standard errors. The small terms drown what the subtraction leaves of rounding.
judged_runs as (

    select
        *,
        (over_weight * over_gain + under_weight * under_gain) / sqrt(
            power(over_weight, 2) * (abs(over_square) + 1e-9 * over_square_so_far)
            + power(under_weight, 2) * (abs(under_square) + 1e-9 * under_square_so_far) + 1e-300
        ) as z
    from weighed_runs

),

-- Neighbours with little to say hardly change z, so the harm per root of the rows tells where a run ends.
ranked_runs as (

    select
        *,
        row_number() over (
            partition by {{ feature }}
            order by {{ sort_key('z * sqrt(abs(over_square + under_square) / row_count)', 6) }} asc, low desc, high asc
        ) as harm_rank,
        count(*) over (partition by {{ feature }}) as run_count
    from judged_runs

),

-- Harm seldom ends at a decile. Where one run stands out among all that were tried, ranges end where it does.
around as (

    select
        steps.*,
        case when steps.high < worst.low then -1 when steps.low > worst.high then 1 else 0 end as way,
        coalesce(steps.low between worst.low and worst.high, false) as is_worst,
        worst.over_weight * steps.over_gain + worst.under_weight * steps.under_gain < -2 * sqrt(
            power(worst.over_weight, 2) * steps.over_square + power(worst.under_weight, 2) * steps.under_square
        ) as harms
    from steps
    left join ranked_runs as worst
        on
            {{ same_keys('steps', 'worst', keys) }} and worst.harm_rank = 1
            and worst.z < -{{ critical_z(0.05, 'worst.run_count') }}

),

-- Milder harm next to that run is parted too, or a sound range would share the blame for it.
sides as (

    select
        *,
        way * case
            when {{ all_true('harms') }} over (partition by {{ feature }}, way order by way * low rows unbounded preceding) then 1
            else 2
        end as side
    from around

),

pieces as (

    select
        *,
        sum(row_count) over (partition by {{ feature }}, stretch, side) as piece_rows,
        sum(row_count) over (partition by {{ feature }}, stretch, side order by low rows unbounded preceding) - row_count / 2e0
            as rows_below,
        -- Tenths of the numbers, but five ranges even where most are 0, and none for under ten predictions.
        -- The worst run is cut only where it is large.
        case when is_worst then feature_rows / 4e0 else greatest(least(feature_rows / 1e1, spread_rows / 5e0), 10) end
            as range_rows
    from sides

),

ranges as (

    select
        {{ feature }},
        min(low) as value_low,
        max(high) as value_high
    from pieces
    group by {{ feature }}, stretch, side, floor(floor(piece_rows / range_rows + 0.5000001e0) * rows_below / piece_rows + 1e-9)

),

-- Three digits of a range's width, or of the way to the next one, tell it from its neighbours.
widths as (

    {% set in_order %}partition by {{ feature }} order by value_low{% endset -%}
    select
        *,
        least(
            coalesce(nullif(value_high - value_low, 0), nullif(abs(value_low), 0) / 1e2, 1),
            coalesce((lead(value_low) over ({{ in_order }})) - value_low, 1e100),
            coalesce(case when lag(value_low) over ({{ in_order }}) = lag(value_high) over ({{ in_order }})
                then 100 * (value_low - lag(value_high) over ({{ in_order }}))
            end, 1e100),
            coalesce(value_high - lag(value_high) over ({{ in_order }}), 1e100)
        ) as width
    from ranges

)

select
    {{ feature }},
    value_low,
    value_high,
    {{ number_text('value_low', 'width') }}
    || case when value_high > value_low then ' to ' || {{ number_text('value_high', 'width') }} else '' end as value_label
from widths
