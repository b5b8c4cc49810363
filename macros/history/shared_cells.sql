{#
    Selects `*` of a scan's buckets, with the `shared_category`, or the `shared_low`, `shared_high` and `shared_mean`, of a
    cell that at least `least` predictions of the pool share. It uses only windows, since a join would scan the log twice.
#}
{% macro select_shared_cells(buckets, least) -%}
    {%- set kind = 'partition by pool_digest, term, named_category' -%}
    {%- set bucket = kind ~ ', named_kind, bucket' -%}
    {%- set cell = kind ~ ', host, piece' -%}
    {%- set is_thick = 'bucket_rows >= ' ~ least -%}
    {%- set may_host = is_thick ~ ' and (bucket_rows <= ' ~ 10 * least ~ ' or 20 * bucket_rows <= kind_rows)' -%}

    with counted as (

        select
            *,
            sum(row_count) over ({{ kind }}) as kind_rows,
            sum(row_count) over ({{ bucket }}) as bucket_rows,
            min(low) over ({{ bucket }}) as bucket_low,
            max(high) over ({{ bucket }}) as bucket_high
        from {{ buckets }}

    ),

    -- A bucket is thick if it has enough predictions. The thin ones between two of those are a stretch.
    ordered as (

        select
            *,
            (sum(row_count) over ({{ kind }} order by bucket_low)) - bucket_rows as rows_below,
            max(case when {{ is_thick }} then bucket_low end) over ({{ kind }} order by bucket_low) as thick_below,
            max(case when {{ may_host }} then bucket_low end) over ({{ kind }} order by bucket_low) as host_below,
            min(case when {{ is_thick }} then bucket_low end) over ({{ kind }} order by bucket_low desc) as thick_above,
            min(case when {{ may_host }} then bucket_low end) over ({{ kind }} order by bucket_low desc) as host_above
        from counted

    ),

    stretches as (

        select
            *,
            sum(case when {{ is_thick }} then 0 else row_count end) over ({{ kind }}, thick_below) as stretch_rows,
            min(case when not {{ is_thick }} then rows_below end) over ({{ kind }}, thick_below) as stretch_start,
            case when host_below = thick_below then bucket_low - thick_below end as way_down,
            case when host_above = thick_above then thick_above - bucket_low end as way_up
        from ordered

    ),

    -- A long stretch is cut into pieces. A short one joins the nearer thick bucket, unless that would blur a common number.
    merged as (

        select
            *,
            case
                when {{ is_thick }} or stretch_rows >= {{ least }} or way_down <= coalesce(way_up, way_down) then thick_below
                when way_up is not null then thick_above
            end as host,
            case when not {{ is_thick }} and stretch_rows >= {{ least }} then floor(
                floor(stretch_rows / {{ 2 * least - 1 }}e0 + 1e-9) * (rows_below - stretch_start) / stretch_rows + 1e-9
            ) end as piece
        from stretches

    ),

    by_batch as (

        select
            *,
            sum(row_count) over ({{ cell }}) >= {{ least }} and (named_category != '' or coalesce(host, piece) is not null) as is_shared,
            sum(row_count) over ({{ cell }}, batch_id) as batch_rows
        from merged

    ),

    -- A batch keeps its own bounds where both it and the rest of the cell have enough, so that a stuck value shows.
    sharers as (

        select
            *,
            case
                when batch_rows >= {{ least }} and coalesce(
                    sum(case when batch_rows < {{ least }} then row_count end) over ({{ cell }}), {{ least }}
                ) >= {{ least }} then batch_id
            end as sole_batch
        from by_batch

    )

    select
        *,
        case
            when named_category = '{{ missing_label() }}' or (is_shared and named_category is not null) then nullif(named_category, '')
            else '{{ other_label() }}'
        end as shared_category,
        case when is_shared then min(low) over ({{ cell }}, sole_batch) end as shared_low,
        case when is_shared then max(high) over ({{ cell }}, sole_batch) end as shared_high,
        case when is_shared then sum(number_total) over ({{ cell }}, sole_batch) / sum(row_count) over ({{ cell }}, sole_batch) end
            as shared_mean
    from sharers
{%- endmacro %}
