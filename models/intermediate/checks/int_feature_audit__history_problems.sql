{{ config(materialized='ephemeral') }}

with batches as (

    select * from {{ ref('int_feature_audit__scanned_batches') }}
    where row_count > 0

),

deliveries as (

    select * from {{ ref('stg_feature_audit__deliveries') }}

),

lost as (

    select
        count(*) as batch_count,
        max(slice_start) as last_slice_start
    from batches
    where batch_id is null and not is_scannable

),

-- The scan is a second read of the log, and must find every row that the first one did. Long rows merge.
short as (

    select sum(row_count - coalesce(prediction_count, 0)) as lost_row_count
    from batches
    where
        is_scannable and not was_accepted
        and coalesce(prediction_count, 0) < case when (select max(deliveries.is_long) from deliveries) then 1 else row_count end

)

select
    0 as priority,
    'int_feature_audit__statistics lacks ' || {{ to_text('batch_count') }} || ' frozen batches whose logs have expired, up to '
    || substr({{ to_text('last_slice_start') }}, 1, 10) || '. Restore that table from a backup or with `dbt clone`, '
    || 'or give those days up with `dbt run-operation feature_audit.forget_history`.' as message
from lost
where batch_count > 0

union all

select
    0 as priority,
    {{ text_literal(log_name()) }} || ': ' || {{ to_text('lost_row_count') }} || ' rows changed between two reads. '
    || 'The log may have been written meanwhile, or some models were left out. Run all of them again.' as message
from short
where lost_row_count > 0
