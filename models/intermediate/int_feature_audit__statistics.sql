{{ config(
    materialized='incremental',
    incremental_strategy='append',
    full_refresh=false,
    pre_hook='{{ feature_audit.prune_unaccepted_statistics() }}',
    **batch_storage()
) }}

{%- set deliveries = ref('stg_feature_audit__deliveries') %}
{%- set cutoff = number_setting('min_contribution') %}
{%- set weighted = query_rows('select 1 from ' ~ deliveries ~ ' where weighted_count > 0 limit 1') | length > 0 %}
{%- do log_scan_size() %}

with contributions as (

    select
        *,
        -- Grouping by band is faster than filtering each aggregate: 0 is zero, ±2 are hits, 3 is NaN or infinite.
        case
            when abs(help) < {{ cutoff }} then sign(help)
            when {{ is_finite('help') }} then 2 * sign(help)
            when help is not null then 3
        end as band
    from {{ ref('stg_feature_audit__contributions') }}

),

bands as (

    select
        cell_hash,
        state,
        feature,
        band,
        count(*) as value_count,
        {{ weighted_sum('1', 1, weighted) }} as w,
        {{ weighted_sum('help', 1, weighted) }} as w_help,
        {{ weighted_sum('help * help', 1, weighted) }} as w_help_sq,
        {{ weighted_sum('effect', 1, weighted) }} as w_effect,
        {{ 'sum(case when is_decisive then weight end)' if weighted else 'cast(count_if(is_decisive) as double)' }} as w_decisive,
        {{ weighted_sum('1', 2, weighted) }} as w2,
        {{ weighted_sum('help', 2, weighted) }} as w2_help,
        {{ weighted_sum('help * help', 2, weighted) }} as w2_help_sq,
        {{ weighted_sum('effect', 2, weighted) }} as w2_effect,
        {{ weighted_sum('effect * effect', 2, weighted) }} as w2_effect_sq,
        {{ weighted_sum('help * effect', 2, weighted) }} as w2_help_effect,
        min(help) as min_help,
        max(help) as max_help,
        {{ least_entries(
            'reference', 'harm_order', limits().harmful_predictions_per_feature, is_wanted='band < 0 or feature is null'
        ) }} as least_helped
    from contributions
    group by cell_hash, state, feature, band

),

unpacked as (

    select
        *,
        {{ unpack_state('state') }}
    from bands

),

{% set is_value = 'band < 3' -%}
{% set is_hit = is_value if setting('min_contribution') | float == 0 else 'abs(band) = 2' -%}

merged as (

    select
        cell_hash,
        status,
        is_predicted_positive,
        margin_source,
        feature,
        cast(sum(case when {{ is_value }} then value_count else 0 end) as bigint) as value_count,
        cast(sum(case when {{ is_value }} and band != 0 then value_count else 0 end) as bigint) as non_zero_count,
        cast(sum(case when band = 3 then value_count else 0 end) as bigint) as not_finite_count,
        cast(sum(case when {{ is_hit }} then value_count else 0 end) as bigint) as hit_count,
        cast(sum(case when feature is null and has_base_value then value_count else 0 end) as bigint) as base_value_count,
        {% for sum in [
            'w', 'w_help', 'w_effect', 'w_decisive',
            'w2', 'w2_help', 'w2_help_sq', 'w2_effect', 'w2_effect_sq', 'w2_help_effect',
        ] -%}
            coalesce(sum(case when {{ is_value }} then {{ sum }} end), 0) as {{ sum }},
        {% endfor -%}
        {% for sum in ['w', 'w_help', 'w_help_sq', 'w2', 'w2_help', 'w2_help_sq'] -%}
            sum(case when {{ is_hit }} then {{ sum }} else 0 end) as hit_{{ sum }},
        {% endfor -%}
        sum(case when {{ is_value }} then abs(w_help) else 0 end) as w_size,
        sum(case when {{ is_value }} then abs(w2_help) else 0 end) as w2_size,
        min(case when {{ is_value }} then min_help end) as min_help,
        max(case when {{ is_value }} then max_help end) as max_help,
        min(case when {{ is_hit }} then min_help end) as hit_min_help,
        max(case when {{ is_hit }} then max_help end) as hit_max_help,
        flatten(
            array_agg(least_helped) filter (
                where least_helped is not null and (
                    status = 'rejected' or (band < 0 and feature is not null and status in ('TP', 'FP', 'TN', 'FN'))
                )
            )
        ) as examples
    from unpacked
    -- Each branch names an aggregate, which keeps engines from pushing this filter down to every contribution.
    where case
        when status in ('TP', 'FP', 'TN', 'FN', 'pending') then min_help is not null
        when feature is null then min_help is not null
    end
    group by cell_hash, status, is_predicted_positive, margin_source, feature

),

cells as (

    select
        model_name,
        model_version,
        dataset,
        segment,
        slice_start,
        period_start,
        {{ cell_hash() }} as cell_hash,
        min(first_predicted_at) as first_predicted_at,
        max(base_value_column) as base_value_column
    from {{ deliveries }}
    group by model_name, model_version, dataset, segment, slice_start, period_start

),

batches as (

    {{ select_batches_to_scan() }}

)

select
    cells.model_name,
    cells.model_version,
    cells.dataset,
    cells.segment,
    cells.period_start,
    cells.first_predicted_at,
    cells.base_value_column,
    merged.*,
    coalesce({{ is_bias('merged.feature') }}, false) as is_bias,
    batches.batch_id
from merged
inner join cells on merged.cell_hash = cells.cell_hash
inner join batches on {{ same_keys('cells', 'batches', ['slice_start']) }}
