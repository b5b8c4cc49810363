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

)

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
