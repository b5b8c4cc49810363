with history as (

    select
        log_id,
        feature,
        period_start as place,
        -- A period without a margin, among others with one, is measured in other units.
        if(history.benefit_measure = logs.benefit_measure, benefit, null) as benefit,
        if(history.benefit_measure = logs.benefit_measure, benefit_stderr, null) as benefit_stderr,
        contribution_size
    from feature_score_history as history
    inner join logs using (model_name, model_version, dataset)

),

alerts as (

    select log_id, feature, period_start as place, replace(alert, '_', ' ') as alert
    from feature_alerts
    inner join logs using (model_name, model_version, dataset)

)

-- Every feature has every period, and is 0 where the log leaves it out. These rows are most of the page, so they are short.
select
    log_id,
    feature,
    period,
    cast(printf('%.3g', history.benefit) as double) as benefit,
    cast(printf('%.2g', history.benefit_stderr) as double) as benefit_stderr,
    cast(printf('%.3g', coalesce(contribution_size, 0)) as double) as contribution_size,
    alert,
    is_provisional,
    place
from (select log_id, feature from features)
inner join periods using (log_id)
left join history using (log_id, feature, place)
left join alerts using (log_id, feature, place)
