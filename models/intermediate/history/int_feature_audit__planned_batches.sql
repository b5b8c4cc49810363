{{ materialized_as('table') }}

{%- set day = model_keys() + ['day_start'] %}
{%- set settings = text_literal(scan_settings()) %}

with days as (

    select * from {{ ref('int_feature_audit__days') }}

),

stored as (

    select
        *,
        {{ truncate_time('day', 'slice_start') }} as day_start
    from {{ ref('int_feature_audit__stored_batches') }}
    where is_demo = {{ 'true' if is_demo() else 'false' }}

),

-- With loaded_at, a table that is compacted or written anew keeps its fingerprints, whatever its files.
deliveries as (

    select
        model_name,
        model_version,
        dataset,
        period_start,
        slice_start,
        stamp,
        cast(sum(row_count) as bigint) as row_count,
        sum(labelled_count) as labelled_count,
        sum(row_digest) as row_digest,
        min(first_predicted_at) as first_predicted_at,
        max(last_delivered_at) as last_delivered_at
    from {{ ref('stg_feature_audit__deliveries') }}
    group by source_file, model_name, model_version, dataset, period_start, slice_start, stamp

),

delivered as (

    select
        model_name,
        model_version,
        dataset,
        slice_start,
        {{ truncate_time('day', 'slice_start') }} as day_start,
        cast(sum(row_count) as bigint) as row_count,
        cast(sum(labelled_count) as bigint) as labelled_count,
        sum(row_digest) as row_digest,
        min(first_predicted_at) as first_predicted_at,
        max(last_delivered_at) as last_delivered_at,
        -- Repeated ids are resolved across a period, so a change to one of its slices is a change to all.
        sum({{ sum_of_hashes(['slice_start', 'stamp', 'row_count', 'row_digest']) }}) over (
            partition by model_name, model_version, dataset, period_start
        ) as period_digest
    from deliveries
    group by model_name, model_version, dataset, period_start, slice_start

),

{% set counts = 'row_count, labelled_count, row_digest, first_predicted_at, last_delivered_at' -%}

batches as (

    select
        {{ day | join(', ') }},
        slice_start,
        {{ counts }},
        fingerprint,
        settings,
        true as is_stored
    from stored

    union all

    select
        {{ day | join(', ') }},
        slice_start,
        {{ counts }},
        {{ dbt.hash(to_text(fast_hash(model_keys() + ['slice_start', 'period_digest'])) ~ ' || ' ~ settings) }} as fingerprint,
        {{ settings }} as settings,
        false as is_stored
    from delivered

)

-- A kept day has its stored batches, and any other the delivered ones. One that has expired leaves a row without a batch.
select
    days.model_name,
    days.model_version,
    days.dataset,
    days.day_start,
    coalesce(batches.slice_start, days.day_start) as slice_start,
    batches.fingerprint,
    coalesce(batches.settings, {{ settings }}) as settings,
    {{ 'true' if is_demo() else 'false' }} as is_demo,
    days.is_frozen and batches.fingerprint is not null as is_frozen,
    days.is_kept,
    days.is_kept or days.is_settled as is_settled,
    days.is_reopened,
    days.has_log and (not days.is_kept or days.has_same_log) as is_scannable,
    coalesce(batches.row_count, 0) as row_count,
    coalesce(batches.labelled_count, 0) as labelled_count,
    coalesce(batches.row_digest, 0) as row_digest,
    batches.first_predicted_at,
    batches.last_delivered_at,
    days.is_changed as is_day_changed,
    days.late_row_count as day_late_row_count,
    days.expired_row_count as day_expired_row_count,
    days.newly_expired_row_count as day_newly_expired_row_count
from days
left join batches on {{ same_keys('days', 'batches', day) }} and days.is_kept = batches.is_stored
where batches.fingerprint is not null or (days.expired_row_count > 0 and days.is_audited)
