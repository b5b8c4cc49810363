{{ config(materialized='ephemeral') }}

with datasets as (

    select
        model_name,
        model_version,
        dataset,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start,
        sum(case when status = 'labelled' then predictions else 0 end) as predictions
    from {{ ref('int_feature_audit__prediction_outcomes') }}
    where scope = 'period'
    group by model_name, model_version, dataset

),

spans as (

    select
        *,
        min(first_period_start) over (partition by model_name, model_version) as first_seen_in,
        max(last_period_start) over (partition by model_name) as model_last_period_start,
        sum(predictions) over (partition by model_name, dataset) as dataset_predictions,
        coalesce(last_period_start = max(last_period_start) over (partition by model_name, dataset), true)
            as is_latest_on_dataset,
        -- Padding the numbers puts v2 before v10, for versions first seen in the same period.
        {{ regex_replace(regex_replace('model_version', '(\\d+)', '00000000000000\\1'), '0*(\\d{15})', '\\1') }} as version_order
    from datasets

),

ordered as (

    select
        *,
        dense_rank() over (
            partition by model_name order by first_seen_in asc nulls last, version_order asc, model_version asc
        ) as version_number
    from spans

),

-- A version that was rolled back, and so is the latest on no dataset, is not the newest.
newest as (

    select
        *,
        version_number = max(case when is_latest_on_dataset then version_number end) over (partition by model_name)
            as is_newest_version
    from ordered

)

select
    model_name,
    model_version,
    dataset,
    version_number,
    dataset_predictions,
    is_newest_version,
    case
        when is_latest_on_dataset and (is_newest_version or last_period_start = model_last_period_start) then last_period_start
    end as live_period_start
from newest
