{{ config(materialized='ephemeral') }}

{%- set repeated_ids = ref('stg_feature_audit__repeated_ids') %}
{%- set identity = identity_columns() | join(', ') %}
{%- set slices_with_repeats %}
    select planned.slice_start
    from ({{ select_batches_to_scan() }}) as planned
    inner join (select distinct period_start from {{ repeated_ids }}) as repeated
        on {{ truncate_time(setting('period'), 'planned.slice_start') }} is not distinct from repeated.period_start
{%- endset %}
{%- set has_repeated_ids = not execute or query_rows('select 1 from ' ~ repeated_ids ~ ' limit 1') %}

with log_rows as (

    select
        *,
        {{ identity_hash() }} as identity_hash
    from {{ ref('stg_feature_audit__log_rows') }}

){% if has_repeated_ids %},

-- A read of its own: naming log_rows twice would make DuckDB hold all of it in memory.
repeats as (

    select
        *,
        {{ identity_hash() }} as identity_hash
    from ({{ select_slices(slices_with_repeats) }}) as slice_rows
    where prediction_id is not null and {{ identity_hash() }} in (select identity_hash from {{ repeated_ids }})

),

ranked as (

    select
        *,
        rank() over (partition by {{ identity }} order by loaded_at desc nulls last) as recency,
        row_number() over (partition by {{ identity }} order by loaded_at desc nulls last, source_file) as copy_number,
        {{ content_hash() }} as content_hash
    from repeats

),

judged as (

    select
        *,
        min(case when recency = 1 then content_hash end) over (partition by {{ identity }})
        != max(case when recency = 1 then content_hash end) over (partition by {{ identity }}) as is_contested
    from ranked

){% endif %}

select
    {{ log_row_columns() }},
    false as is_duplicate,
    false as is_contested
from log_rows
{% if has_repeated_ids -%}
where prediction_id is null or identity_hash not in (select identity_hash from {{ repeated_ids }})

union all

select
    {{ log_row_columns() }},
    recency > 1 or (copy_number > 1 and not is_contested) as is_duplicate,
    is_contested
from judged
{%- endif %}
