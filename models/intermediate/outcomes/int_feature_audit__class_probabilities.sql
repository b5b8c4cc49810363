{{ config(materialized='ephemeral') }}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled' and (has_margin or margin_source = 'probability')

),

sides (given_class) as (

    values ('positive'), ('negative')

)

select
    cells.{{ prediction_cell_columns() | join(', cells.') }},
    cells.w,
    sides.given_class,
    case when sides.given_class = 'positive' then cells.w_margin_probability else cells.w - cells.w_margin_probability end
        as w_probability
from cells
cross join sides
where cells.w_probability is not null
