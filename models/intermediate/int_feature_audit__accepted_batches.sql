{{ config(
    materialized='incremental',
    incremental_strategy='append',
    full_refresh=false,
    pre_hook='{{ feature_audit.refuse_bad_input() }}',
    post_hook='{{ feature_audit.prune_superseded_batches() }}',
    **batch_storage()
) }}

-- The gate. A batch counts as stored only once it is listed here, which is after all of it is written and checked.
select
    slice_start,
    fingerprint,
    settings,
    format_version,
    row_count,
    labelled_count,
    is_frozen,
    cast({{ time_literal(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) }} as {{ utc_type() }}) as accepted_at,
    batch_id
from {{ ref('stg_feature_audit__batches') }}
where
    (needs_scan or is_frozen != was_frozen)
    and batch_id in (select totals.batch_id from {{ ref('int_feature_audit__prediction_totals') }} as totals)
