-- The scan's counts against those of the separate read that listed the deliveries.
with delivered as (

    select
        model_name,
        model_version,
        dataset,
        sum(row_count) as row_count,
        sum(filled_count) as filled_count,
        {{ any_true('is_long') }} as is_long
    from {{ ref('feature_audit', 'stg_feature_audit__deliveries') }}
    group by model_name, model_version, dataset

),

kept as (

    select distinct
        model_name,
        model_version,
        dataset
    from {{ ref('feature_audit', 'int_feature_audit__current_batches') }}
    where is_kept

),

audited as (

    select
        *,
        rows_labelled + rows_pending + rows_duplicated + rows_zero_weight + rows_rejected as rows_explained
    from {{ ref('feature_audit', 'input_audit') }}

)

select delivered.*
from delivered
left join audited on {{ same_keys('delivered', 'audited', model_keys()) }}
left join kept on {{ same_keys('delivered', 'kept', model_keys()) }}
where
    delivered.filled_count > 0 and not delivered.is_long and kept.model_name is null
    and not coalesce(audited.rows_explained between delivered.filled_count and delivered.row_count, false)
