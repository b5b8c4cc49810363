{{ config(materialized='ephemeral') }}

-- Without a probability the margin is a sum, which is right only if the log holds every contribution.
with cells as (

    select * from {{ ref('int_feature_audit__current_sums') }}
    where status in ('labelled', 'pending') and has_margin and margin_source != 'probability'

),

-- A threshold may differ by batch and by segment. Within one, whole sums put the predicted classes in order.
segments as (

    select
        model_name,
        model_version,
        sum(row_count) as row_count,
        sum(case when predicted_class = 'positive' then row_count else 0 end) as positive_count,
        min(value_count * 1e0 / row_count) as fewest_values,
        max(value_count * 1e0 / row_count) as most_values,
        max(feature_count) as feature_count,
        max(case when predicted_class = 'negative' then max_total end)
        > min(case when predicted_class = 'positive' then min_total end) + 1e-3 as is_out_of_order
    from cells
    group by model_name, model_version, batch_id, segment

)

select
    model_name,
    model_version
from segments
group by model_name, model_version
having
    sum(row_count) >= 30
    and (
        -- An overridden prediction upsets the order too, but only here and there, and leaves no value out.
        count(case when is_out_of_order and fewest_values < feature_count then 1 end) > 0
        or 2 * count(case when is_out_of_order then 1 end) > count(*)
        -- Where one class is hardly predicted there is no order to check. A fixed number of changing features shows it.
        or (
            least(sum(positive_count), sum(row_count - positive_count)) < 10
            and min(fewest_values) = max(most_values) and max(most_values) < max(feature_count)
        )
    )
