{{ config(materialized='ephemeral') }}

{%- set share = setting('max_bad_row_share') | float %}

with batches as (

    select * from {{ ref('int_feature_audit__scanned_batches') }}

),

counts as (

    select
        coalesce(sum(row_count), 0) as row_count,
        coalesce(sum(case when status = 'rejected' then row_count else 0 end), 0) as rejected_count,
        coalesce(sum(value_count + not_finite_count), 0) as value_count
    from {{ ref('int_feature_audit__prediction_sums') }}
    where status != 'blank' and batch_id in (select batches.batch_id from batches)

),

open_counts as (

    select
        sum(row_count) as row_count,
        sum(case when status = 'rejected' then row_count else 0 end) as rejected_count
    from {{ ref('int_feature_audit__open_sums') }}
    where status != 'blank'

),

too_many as (

    select * from open_counts
    where rejected_count > {{ number_literal(share) }} * row_count + 1e-9

),

examples as (

    select distinct rejections.rejection
    from {{ ref('int_feature_audit__rejections') }} as rejections
    inner join batches on rejections.batch_id = batches.batch_id
    cross join too_many
    where not batches.is_settled
    order by rejections.rejection
    limit 3

)

select
    1 as priority,
    rejection as message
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
