{{ config(materialized='ephemeral') }}

with deliveries as (

    select * from {{ ref('stg_feature_audit__deliveries') }}

),

scanned as (

    select
        batch_id,
        sum(row_count) as row_count
    from {{ ref('int_feature_audit__prediction_totals') }}
    group by batch_id

),

-- A reader that misses one file's header gives that file no values in the columns of the others.
unread_files as (

    select source_file
    from deliveries
    group by source_file
    having sum(filled_count) = 0

),

-- The scan is a second read of the log, and must find every row that the first one did. Long rows merge.
short_batches as (

    select batches.row_count - coalesce(scanned.row_count, 0) as lost_count
    from {{ ref('stg_feature_audit__batches') }} as batches
    left join scanned on batches.batch_id = scanned.batch_id
    where
        batches.needs_scan and coalesce(scanned.row_count, 0) < batches.row_count
        and not (select max(deliveries.is_long) from deliveries)

)

select
    0 as priority,
    source_file || ' has rows, but none has an id, an outcome or a prediction. '
    || 'Check that its header names its columns, and that all its lines have as many cells.' as message
from unread_files

union all

select
    0 as priority,
    {{ text_literal(log_name()) }} || ': ' || {{ to_text('sum(lost_count)') }} || ' rows changed between two reads. '
    || 'If the log was being written, run again. Otherwise give the id, time, model, version, dataset and segment '
    || 'columns the same type in every file.' as message
from short_batches
having count(*) > 0
