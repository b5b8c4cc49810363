-- One row per model, version and dataset: the choices of the page's menu.
with scores as (

    select
        model_name,
        model_version,
        dataset,
        bool_or(is_newest_version) as is_newest_version,
        max(benefit_measure) filter (predictions > 0) as benefit_measure
    from feature_scores
    group by all

),

periods as (

    select
        model_name,
        model_version,
        dataset,
        any_value(version_number) as version_number,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start,
        count(period_start) as period_count,
        -- How much of a timestamp names a period: the date, or also the hour.
        if(bool_or(hour(period_start) != 0), 16, 10) as period_length
    from model_performance
    group by all

),

segments as (

    select
        model_name,
        model_version,
        dataset,
        count(distinct segment) as segment_count,
        list(distinct segment order by segment) filter (not has_labels) as unlabelled_segments
    from (
        select model_name, model_version, dataset, segment, max(predictions) > 0 as has_labels
        from feature_segment_scores
        group by all
    )
    group by all

),

classes as (

    select model_name, model_version, dataset, if(count(distinct true_class) = 1, min(true_class), null) as only_class
    from feature_class_scores
    group by all

),

ids as (

    select distinct model_name, model_version, dataset, true as has_ids from harmful_predictions

)

select
    row_number() over (order by model_name, version_number, model_version, rows_read desc, dataset) as log_id,
    log_id as place,
    concat_ws(' · ', model_name, nullif(model_version, 'default'), nullif(dataset, 'default')) as name,
    row_number() over (
        partition by model_name order by is_newest_version desc, version_number desc, rows_read desc, dataset
    ) as preference,
    preference = 1 as is_main,
    * exclude (first_period_start, last_period_start),
    {{ period('first_period_start') }} as first_period,
    {{ period('last_period_start') }} as last_period
from input_audit
left join scores using (model_name, model_version, dataset)
left join periods using (model_name, model_version, dataset)
left join segments using (model_name, model_version, dataset)
left join classes using (model_name, model_version, dataset)
left join ids using (model_name, model_version, dataset)
