{{ config(post_hook='{{ feature_audit.protect_frozen_history() }}') }}

{%- set settings = text_literal(scan_settings()) %}

with deliveries as (

    select * from {{ ref('stg_feature_audit__deliveries') }}

),

accepted as (

    {{ select_accepted_batches() }}

),

-- A killed run can leave two for one slice.
ranked as (

    select
        *,
        row_number() over (partition by slice_start order by accepted_at desc, is_frozen desc) as recency
    from accepted

),

stored as (

    select * from ranked
    where recency = 1

),

-- A frozen day may get a model, version or dataset that it did not have, such as a candidate on an old test set.
stored_members as (

    select
        stored.slice_start,
        members.model_name,
        members.model_version,
        members.dataset
    from ({{ select_stored_members() }}) as members
    inner join stored on members.batch_id = stored.batch_id

),

marked as (

    select
        deliveries.*,
        stored_members.model_name is not null as is_stored_member
    from deliveries
    left join stored_members on {{ same_keys('deliveries', 'stored_members', model_keys() + ['slice_start']) }}

),

delivered as (

    select
        slice_start,
        period_start,
        sum(case when is_stored_member then row_count else 0 end) as member_row_count,
        sum(case when is_stored_member then labelled_count else 0 end) as member_labelled_count,
        min(case when not is_stored_member then model_name || ', version ' || model_version || ', dataset ' || dataset end)
            as new_member,
        cast(sum(row_count) as bigint) as row_count,
        cast(sum(labelled_count) as bigint) as labelled_count,
        {{ sum_of_hashes([
            'source_file', 'file_stamp', 'model_name', 'model_version', 'dataset', 'segment', 'row_count', 'digest',
        ]) }} as digest,
        -- With neither a file's stamp nor loaded_at, corrected contributions would go unseen.
        count_if(file_stamp is null and stamped_count < row_count) > 0 as is_unstamped
    from marked
    group by slice_start, period_start

),

slices as (

    select slice_start from delivered
    union distinct
    select slice_start from stored

),

compared as (

    select
        slices.slice_start,
        delivered.period_start,
        delivered.row_count,
        delivered.labelled_count,
        delivered.digest,
        delivered.new_member,
        delivered.is_unstamped,
        stored.batch_id as stored_batch_id,
        stored.fingerprint as stored_fingerprint,
        stored.settings as stored_settings,
        stored.format_version as stored_format_version,
        stored.row_count as stored_row_count,
        stored.labelled_count as stored_labelled_count,
        coalesce(stored.is_frozen, false) as was_frozen,
        stored.batch_id is not null and (
            coalesce(delivered.member_row_count, 0) < stored.row_count or delivered.member_labelled_count < stored.labelled_count
        ) as has_shrunk
    from slices
    left join delivered on {{ same_keys('slices', 'delivered', ['slice_start']) }}
    left join stored on {{ same_keys('slices', 'stored', ['slice_start']) }}

),

-- A frozen batch is replaced only for a changed setting or a new member, and only while its logs are whole.
decided as (

    select
        *,
        case
            when has_shrunk then was_frozen or {{ starts_before_freeze('slice_start', days_later=1) }}
            else was_frozen and stored_settings = {{ settings }} and new_member is null
        end as is_kept
    from compared

),

-- Repeated ids are resolved across a period, so its slices are scanned together.
fingerprinted as (

    select
        *,
        {{ to_text('sum(case when not is_kept then digest end) over (partition by period_start)') }} as fingerprint,
        max(case when not is_kept then is_unstamped end) over (partition by period_start) as is_period_unstamped
    from decided
    where is_kept or row_count is not null

),

planned as (

    select
        *,
        not is_kept and (
            {{ 'true' if flags.FULL_REFRESH else 'false' }}
            or is_period_unstamped
            or stored_fingerprint is distinct from fingerprint
            or stored_settings != {{ settings }}
            or stored_format_version != {{ history_format_version() }}
        ) as needs_scan
    from fingerprinted

)

select
    slice_start,
    needs_scan,
    was_frozen,
    case
        when needs_scan then {{ dbt.hash("'" ~ invocation_id ~ "' || coalesce(" ~ to_text('slice_start') ~ ", '')") }}
        else stored_batch_id
    end as batch_id,
    is_kept or was_frozen or {{ starts_before_freeze('slice_start') }} as is_frozen,
    case when is_kept then stored_fingerprint else fingerprint end as fingerprint,
    case when is_kept then stored_settings else {{ settings }} end as settings,
    case when is_kept then stored_format_version else {{ history_format_version() }} end as format_version,
    case when is_kept then stored_row_count else row_count end as row_count,
    case when is_kept then stored_labelled_count else labelled_count end as labelled_count,
    case
        when is_kept and row_count is not null
            then greatest(row_count - stored_row_count, labelled_count - stored_labelled_count, 0)
        else 0
    end as late_row_count,
    case when is_kept then new_member end as late_member
from planned
