-- One row per model, version and dataset: the choices of the page's menu.
with scores as (

    select
        model_name,
        model_version,
        dataset,
        bool_or(is_newest_version) as is_newest_version,
        bool_or(benefit_measure = 'loss_reduction') as has_margin
    from feature_scores
    group by all

),

periods as (

    select
        model_name,
        model_version,
        dataset,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start,
        count(period_start) as periods,
        -- How much of a timestamp names a period: the date, or also the hour.
        if(bool_or(hour(period_start) != 0), 16, 10) as period_length
    from model_performance
    group by all

)

select
    row_number() over (order by model_name, is_newest_version desc, model_version desc, rows_read desc, dataset) as log_id,
    concat_ws(' · ', model_name, nullif(model_version, 'default'), nullif(dataset, 'default')) as name,
    *,
    left(cast(first_period_start as varchar), period_length) as first_period,
    left(cast(last_period_start as varchar), period_length) as last_period
from input_audit
left join scores using (model_name, model_version, dataset)
left join periods using (model_name, model_version, dataset)
order by log_id
