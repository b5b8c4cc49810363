{{ config(materialized='ephemeral') }}

{%- set day = model_keys() + ['day_start'] %}

{#- The demo's dates are made up, and never freeze. #}
{%- set last_open_day = time_literal(
    '1900-01-02 00:00:00' if setting('freeze_after_days') is none or is_demo()
    else (run_started_at - modules.datetime.timedelta(days=setting('freeze_after_days') | int)).strftime('%Y-%m-%d 00:00:00')
) %}

with stored as (

    select
        model_name,
        model_version,
        dataset,
        {{ truncate_time('day', 'slice_start') }} as day_start,
        sum(row_count) as row_count,
        sum(labelled_count) as labelled_count,
        sum(row_digest) as row_digest,
        min(first_predicted_at) as first_predicted_at,
        max(last_delivered_at) as last_delivered_at,
        max(day_expired_row_count) as expired_row_count,
        max(settings) = {{ text_literal(scan_settings()) }} as has_same_settings,
        {{ any_true('is_frozen') }} as is_frozen
    from {{ ref('int_feature_audit__stored_batches') }}
    -- The demo is no part of a user's history.
    where is_demo = {{ 'true' if is_demo() else 'false' }}
    group by model_name, model_version, dataset, {{ truncate_time('day', 'slice_start') }}

),

deliveries as (

    select
        *,
        {{ truncate_time('day', 'slice_start') }} as day_start
    from {{ ref('stg_feature_audit__deliveries') }}

),

delivered as (

    select
        deliveries.model_name,
        deliveries.model_version,
        deliveries.dataset,
        deliveries.day_start,
        sum(deliveries.row_count) as row_count,
        sum(deliveries.labelled_count) as labelled_count,
        sum(deliveries.row_digest) as row_digest,
        min(deliveries.first_predicted_at) as first_predicted_at,
        max(deliveries.last_delivered_at) as last_delivered_at,
        sum(case when deliveries.first_delivered_at > stored.last_delivered_at then deliveries.row_count else 0 end)
            as newer_row_count
    from deliveries
    left join stored on {{ same_keys('deliveries', 'stored', day) }}
    group by deliveries.model_name, deliveries.model_version, deliveries.dataset, deliveries.day_start

),

compared as (

    select
        {% for key in day -%}
            coalesce(delivered.{{ key }}, stored.{{ key }}) as {{ key }},
        {% endfor -%}
        coalesce(stored.is_frozen, false) as was_frozen,
        coalesce(stored.has_same_settings, true) as has_same_settings,
        coalesce(stored.row_count, 0) as stored_row_count,
        coalesce(stored.expired_row_count, 0) as earlier_expired_row_count,
        coalesce(delivered.row_count, 0) as row_count,
        coalesce(delivered.row_count, 0) - coalesce(stored.row_count, 0) as row_change,
        coalesce(delivered.labelled_count, 0) - coalesce(stored.labelled_count, 0) as label_change,
        coalesce(delivered.newer_row_count, 0) as newer_row_count,
        coalesce(delivered.row_digest = stored.row_digest, true) as has_same_digest,
        stored.row_count > 0 and stored.row_digest is null as is_of_format_1,
        coalesce(delivered.row_digest, 0) - coalesce(stored.row_digest, 0) as digest_change,
        delivered.last_delivered_at,
        stored.last_delivered_at as stored_last_delivered_at,
        coalesce(delivered.last_delivered_at > stored.last_delivered_at, false) as has_new_delivery,
        coalesce(delivered.first_predicted_at > stored.first_predicted_at, true) as has_lost_its_start
    from delivered
    full outer join stored on {{ same_keys('delivered', 'stored', day) }}

),

-- Other code or settings can read a day's rows under other keys. No row is new then, and none has expired.
rekeyed as (

    {% set same_day %}partition by day_start, row_change != 0{% endset -%}
    select
        *,
        coalesce(
            sum(row_change) over ({{ same_day }}) = 0
            and (sum(digest_change) over ({{ same_day }}) = 0 or {{ any_true('is_of_format_1') }} over ({{ same_day }}))
            and coalesce(
                max(last_delivered_at) over ({{ same_day }}) <= max(stored_last_delivered_at) over ({{ same_day }}),
                not has_same_settings
            ),
            false
        ) and row_change != 0 as is_rekeyed
    from compared

),

judged as (

    select
        *,
        row_change = 0 and label_change = 0 and has_same_digest as has_same_log,
        was_frozen or coalesce(day_start < {{ last_open_day }}, false) as is_frozen,
        coalesce(
            case
                when is_rekeyed then false
                -- A day of format 1 is scanned once more, to get what that format lacks.
                when is_of_format_1 and label_change >= 0 and (row_change = 0 or (row_change > 0 and not has_new_delivery))
                    then false
                -- Only a changed setting reopens any other frozen day, and only while its log is whole.
                when row_change >= 0 and label_change >= 0 then was_frozen and has_same_settings
                -- A retention as long as the wait takes the start of the last open day. That is no correction.
                when not was_frozen and day_start = {{ last_open_day }} then has_lost_its_start and not has_new_delivery
                else was_frozen or day_start < {{ last_open_day }}
            end,
            false
        ) as is_kept
    from rekeyed

),

-- Rows that leave an open day with no new delivery to replace them have expired.
expired as (

    select
        *,
        case
            when is_kept or is_rekeyed then earlier_expired_row_count
            when day_start is null then 0
            when row_change < 0 and (has_new_delivery or not has_same_settings) then earlier_expired_row_count
            else greatest(earlier_expired_row_count - row_change, 0)
        end as expired_row_count
    from judged

)

select
    model_name,
    model_version,
    dataset,
    day_start,
    was_frozen and has_same_settings as is_settled,
    was_frozen and not is_kept and not is_rekeyed as is_reopened,
    is_frozen,
    is_kept,
    has_same_log,
    row_count > 0 as has_log,
    is_kept and is_frozen and row_count > 0 and not has_same_log as is_changed,
    cast(case
        when not is_kept or has_same_log then 0
        when row_change < 0 then newer_row_count
        else greatest(row_change, label_change)
    end as bigint) as late_row_count,
    cast(expired_row_count as bigint) as expired_row_count,
    cast(greatest(expired_row_count - earlier_expired_row_count, 0) as bigint) as newly_expired_row_count,
    max(row_count + stored_row_count) over (partition by model_name, model_version, dataset) > 0 as is_audited
from expired
