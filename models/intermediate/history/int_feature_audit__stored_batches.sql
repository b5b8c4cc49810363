{{ materialized_as('view') }}

with accepted as (

    -- Rendered as it is, or `--empty` would leave a view that says that nothing is stored.
    select * from {{ ref('int_feature_audit__accepted_batches').render() }}

),

-- Each run lists all of its batches. One that was killed may have left a part of its list, or the list before it.
last_whole_run as (

    select
        run_id,
        max(accepted_at) as last_accepted_at
    from accepted
    group by run_id
    having count(*) = max(batch_count)
    order by last_accepted_at desc
    limit 1

)

select {{ batch_columns() | join(', ') }}
from accepted
where run_id in (select last_whole_run.run_id from last_whole_run)
