{{ config(materialized='ephemeral') }}

with cells as (

    select * from {{ ref('int_feature_audit__value_statistics') }}

),

rules as (

    select * from {{ ref('int_feature_audit__margin_rules') }}

),

valued_periods as (

    select * from {{ ref('int_feature_audit__input_periods') }}

)

select
    cells.*,
    -- A batch whose log expired before its correction was known has no usable margin. Only binary ones have rules.
    coalesce(
        rules.margin_basis != 'none' and (rules.correction_id is null or cells.is_corrected),
        {{ 'false' if task().has_threshold or task().explains_one_class else 'true' }}
    ) as has_margin
from cells
inner join valued_periods on {{ same_keys('cells', 'valued_periods', model_keys() + ['period_start', 'feature']) }}
left join rules on {{ same_keys('cells', 'rules', ['batch_id', 'margin_source']) }}
