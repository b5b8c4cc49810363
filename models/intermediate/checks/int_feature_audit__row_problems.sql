{{ config(materialized='ephemeral') }}

{%- set share = setting('max_bad_row_share') | float %}

with totals as (

    select * from {{ ref('int_feature_audit__prediction_totals') }}
    where status != 'blank'

),

counts as (

    select
        coalesce(sum(row_count), 0) as row_count,
        coalesce(sum(case when status = 'rejected' then row_count else 0 end), 0) as rejected_count,
        coalesce(sum(value_count + not_finite_count), 0) as value_count
    from totals

),

-- Frozen rows passed this check when they were stored, and can no longer be corrected.
open_counts as (

    select
        sum(totals.row_count) as row_count,
        sum(case when totals.status = 'rejected' then totals.row_count else 0 end) as rejected_count
    from totals
    inner join {{ ref('stg_feature_audit__batches') }} as batches on totals.batch_id = batches.batch_id
    where batches.needs_scan or not batches.was_frozen

),

too_many as (

    select * from open_counts
    where rejected_count > {{ number_literal(share) }} * row_count + 1e-9

),

rejected as (

    {{ select_rejected_examples() }}

),

examples as (

    select distinct rejected.example
    from rejected
    cross join too_many
    order by rejected.example
    limit 3

)

select
    1 as priority,
    example as message
from examples

union all

select
    2 as priority,
    {{ to_text('rejected_count') }} || ' of ' || {{ to_text('row_count') }} || ' rows are bad. '
    || 'To leave out a few such rows instead, set feature_audit_max_bad_row_share (now {{ share }}).' as message
from too_many

union all

select
    3 as priority,
    {{ text_literal(log_name()) }} || case
        when row_count = 0
            then ' has no predictions. Check that feature_audit_path or feature_audit_relation names the log.'
        else ' has no contributions to score. Check feature_audit_columns and feature_audit_sign.'
    end as message
from counts
where value_count = 0 and rejected_count = 0
