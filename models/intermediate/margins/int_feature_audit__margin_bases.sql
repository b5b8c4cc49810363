{{ config(materialized='ephemeral') }}

{%- set version = ['model_name', 'model_version'] %}

with cells as (

    select * from {{ ref('int_feature_audit__current_sums') }}
    where status in ('labelled', 'pending') and has_margin and {{ 'true' if task().has_threshold else 'false' }}

),

fits as (

    select * from {{ ref('int_feature_audit__margin_fits') }}

),

partial_logs as (

    select * from {{ ref('int_feature_audit__partial_logs') }}

),

-- A batch that is too small for a fit of its own follows its version.
judged as (

    select
        cells.*,
        coalesce(own.contribution_scale, pooled.contribution_scale, 1e0) as contribution_scale,
        case
            when partial_logs.model_name is not null then 'none'
            else coalesce(own.margin_basis, pooled.margin_basis, 'logged')
        end as margin_basis
    from cells
    left join fits as own on cells.batch_id = own.batch_id and cells.margin_source = 'probability'
    left join fits as pooled
        on {{ same_keys('cells', 'pooled', version) }} and pooled.batch_id is null and cells.margin_source = 'probability'
    left join partial_logs on {{ same_keys('cells', 'partial_logs', version) }} and cells.margin_source != 'probability'

)

select
    {{ model_keys() | join(', ') }},
    slice_start,
    batch_id,
    is_scannable,
    margin_source,
    margin_basis,
    contribution_scale,
    sum(row_count) as row_count,
    count(w_margin) > 0 as has_margin_sums,
    max(case
        when predicted_class = 'negative' then case margin_basis when 'logged' then max_margin when 'total' then max_total end
    end) as highest_negative_margin,
    min(case
        when predicted_class = 'positive' then case margin_basis when 'logged' then min_margin when 'total' then min_total end
    end) as lowest_positive_margin
from judged
group by {{ model_keys() | join(', ') }}, slice_start, batch_id, is_scannable, margin_source, margin_basis, contribution_scale
