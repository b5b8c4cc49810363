{{ config(materialized='ephemeral') }}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled' and (has_margin or margin_source = 'probability')

),

sides as (

    select * from (values ('positive'), ('negative')) as listed (given_class)

)

-- A binary model has one probability, and a multiclass model a term for each class.
select
    cells.{{ prediction_cell_columns() | join(', cells.') }},
    cells.w,
    sides.given_class,
    case when sides.given_class = 'positive' then cells.w_margin_probability else cells.w - cells.w_margin_probability end
        as w_probability
from cells
cross join sides
where cells.w_probability is not null

union all

select
    cells.{{ prediction_cell_columns() | join(', cells.') }},
    cells.w,
    statistics.given_class,
    statistics.w_help as w_probability
from cells
inner join {{ ref('int_feature_audit__statistics') }} as statistics
    on {{ same_keys('cells', 'statistics', ['batch_id', 'cell_id']) }}
where statistics.term_kind = 'class'
