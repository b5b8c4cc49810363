{{ config(materialized='ephemeral') }}

with cells as (

    select
        *,
        {{ list_entries('rejections', list_transform('rejections', 'item', '0e0')) }} as entries
    from {{ ref('int_feature_audit__statistics') }}
    where status = 'rejected' and term_kind = 'total'

),

unnested as (

    {{ select_entries('cells', model_keys() + ['batch_id'], 'entries') }}

)

select distinct
    model_name,
    model_version,
    dataset,
    batch_id,
    name as rejection
from unnested
