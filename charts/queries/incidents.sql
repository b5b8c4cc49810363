with harmed as (

    select model_name, model_version, dataset, feature, opened_at, list(prediction_id order by harm_rank) as prediction_ids
    from incident_predictions
    group by all

)

select
    log_id,
    feature,
    {{ period('opened_at') }} as opened_at,
    {{ period('closed_at') }} as closed_at,
    replace(status, '_', ' ') as status,
    damage,
    message,
    prediction_ids,
    is_accepted,
    fails_alert_gate,
    row_number() over (partition by log_id order by incident_rank, feature_incidents.opened_at desc, feature) as place
from feature_incidents
left join harmed using (model_name, model_version, dataset, feature, opened_at)
inner join logs using (model_name, model_version, dataset)
