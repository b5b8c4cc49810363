{{ config(materialized='ephemeral') }}

{%- set version = 'model_name, model_version' %}

with cells as (

    select * from {{ ref('int_feature_audit__current_sums') }}
    where status in ('labelled', 'pending') and margin_source = 'probability' and w_margin is not null

),

-- The probability's margin against the contributions' total, in each batch and in each version as a whole.
sums as (

    select
        {{ version }},
        batch_id,
        sum(row_count) as row_count,
        sum(w_total_margin) - sum(w_total) * sum(w_margin) / sum(w) as joint_spread,
        {{ pooled_spread('w_total_spread', 'w', 'w_total') }} as total_spread,
        {{ pooled_spread('w_margin_spread', 'w', 'w_margin') }} as margin_spread,
        sum(w) as w,
        max(greatest(max_total, -min_total)) as largest_total,
        count(case when base_value_count + bias_count != row_count then 1 end) = 0 as has_base_value,
        count(case when value_count < feature_count * row_count then 1 end) = 0
        and (min(min_probability) <= 0 or max(max_probability) >= 1) as is_rounded_to_certainty,
        -- With contributions left out, the totals would not put the predicted classes in order.
        count(case when value_count < feature_count * row_count then 1 end) = 0 and coalesce(
            max(case when predicted_class = 'negative' then max_total end)
            <= min(case when predicted_class = 'positive' then min_total end),
            false
        ) as is_whole
    from cells
    group by grouping sets (({{ version }}, batch_id), ({{ version }}))  -- noqa: PRS

),

fitted as (

    select
        *,
        joint_spread / total_spread as slope,
        joint_spread * joint_spread / (total_spread * margin_spread) as r_squared,
        sqrt(abs(margin_spread / total_spread - power(joint_spread / total_spread, 2))) as scatter
    from sums
    where row_count >= 30 and joint_spread > 0 and total_spread > 1e-12 * w and margin_spread > 1e-12 * w

)

select
    {{ version }},
    batch_id,
    case when r_squared > 0.9999 and abs(slope - 1) > 0.02 then {{ rounded('slope', 8) }} else 1e0 end as contribution_scale,
    case
        when r_squared > 0.9999 or (r_squared > 0.9 and abs(slope - 1) < 0.1) then 'logged'
        -- Contributions that are left out do not make the margin move less than the others. A calibration does.
        when not is_whole and r_squared > 0.9 and slope < 0.75 and largest_total <= 12 then 'none'
        -- Where they tilt the line, they also scatter the margins about it. A calibration only tilts it.
        when not is_whole and abs(slope - 1) > 2.5 * scatter and (slope > 1 or largest_total <= 12) then 'none'
        when not is_whole and not is_rounded_to_certainty then 'logged'
        -- Our own clipping of probabilities near 0 and 1 bends the line too.
        when largest_total > 12 and not has_base_value then 'logged'
        when has_base_value then case when is_whole then 'total' else 'logged' end
        else 'none'
    end as margin_basis
from fitted
