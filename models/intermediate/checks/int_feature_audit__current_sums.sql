{{ config(materialized='ephemeral') }}

select
    sums.*,
    batches.slice_start,
    batches.is_scannable
from {{ ref('int_feature_audit__prediction_sums') }} as sums
inner join {{ ref('int_feature_audit__current_batches') }} as batches on sums.batch_id = batches.batch_id
