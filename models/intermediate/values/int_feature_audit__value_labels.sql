{%- set keys = model_keys() + ['feature'] -%}

with cells as (

    select
        *,
        row_number() over (
            partition by {{ keys | join(', ') }}, category is null or category in ('{{ missing_label() }}', '{{ other_label() }}')
            order by row_count desc, category asc
        ) as commonness
    from {{ ref('int_feature_audit__value_cells') }}

),

ranges as (

    select * from {{ ref('int_feature_audit__number_ranges') }}

)

select
    cells.{{ keys | join(', cells.') }},
    cells.category,
    cells.low,
    cells.high,
    cells.row_count,
    cells.is_set_aside,
    case
        when cells.is_set_aside then '{{ other_label() }}'
        when cells.category is null then ranges.value_label
        when cells.category = '{{ missing_label() }}' then cells.category
        when cells.commonness <= 12 and cells.row_count >= {{ limits().predictions_per_value }} then cells.category
        else '{{ other_label() }}'
    end as value_label
from cells
left join ranges on {{ same_keys('cells', 'ranges', keys) }} and cells.low between ranges.value_low and ranges.value_high
