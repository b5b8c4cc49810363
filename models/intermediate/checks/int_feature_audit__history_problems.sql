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
        and coalesce(prediction_count, 0)
        < case when (select {{ any_true('deliveries.is_long') }} from deliveries) then 1 else row_count end

),

-- Repeated rows can make up for expired ones, so a frozen day's log is known to be whole only once it is scanned.
versions_of_days as (

    select
        batch_id,
        day_start,
        1 as side
    from batches
    where is_reopened and not is_settled
    union all
    select distinct
        stored.batch_id,
        batches.day_start,
        -1 as side
    from {{ ref('int_feature_audit__stored_batches') }} as stored
    inner join batches
        on
            {{ same_keys('stored', 'batches', model_keys()) }}
            and {{ truncate_time('day', 'stored.slice_start') }} = batches.day_start
    where batches.is_reopened and not batches.is_settled

),

thinned as (

    select versions_of_days.day_start
    from versions_of_days
    inner join {{ ref('int_feature_audit__prediction_sums') }} as sums on versions_of_days.batch_id = sums.batch_id
    group by sums.model_name, sums.model_version, sums.dataset, versions_of_days.day_start
    having sum(case when sums.status != 'duplicate' then versions_of_days.side * sums.row_count end) < 0

)

select
    0 as priority,
    'the log of the frozen day ' || substr({{ to_text('min(day_start)') }}, 1, 10) || ' has lost predictions, so a changed '
    || 'setting cannot be applied to it. Restore the setting, or use `dbt run-operation feature_audit.forget_history`.' as message
from thinned
having count(*) > 0

union all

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
    || 'If the log was being written, or some models were left out, run all of them again. '
    || 'A filter of your own belongs in base_feature_audit__log or before it.' as message
from short
where lost_row_count > 0
