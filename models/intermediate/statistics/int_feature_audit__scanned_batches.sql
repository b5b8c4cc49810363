{{ materialized_as('table') }}

{%- set batch = model_keys() + ['fingerprint'] %}

with planned as (

    select * from {{ ref('int_feature_audit__planned_batches') }}

),

scans as (

    select
        {{ batch | join(', ') }},
        batch_id,
        sum(value_count) as prediction_count,
        row_number() over (partition by {{ batch | join(', ') }} order by max(scanned_at) desc nulls last) as recency
    from {{ ref('int_feature_audit__statistics') }}
    where term_kind = 'total'
    group by {{ batch | join(', ') }}, batch_id

),

stored as (

    select batch_id from {{ ref('int_feature_audit__stored_batches') }}

)

select
    planned.*,
    scans.batch_id,
    cast(scans.prediction_count as bigint) as prediction_count,
    stored.batch_id is not null as was_accepted
from planned
left join scans on {{ same_keys('planned', 'scans', batch) }} and scans.recency = 1
left join stored on scans.batch_id = stored.batch_id
