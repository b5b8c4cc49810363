select
    logs.log_id,
    feature,
    left(cast(opened_at as varchar), period_length) as opened,
    left(cast(closed_at as varchar), period_length) as closed,
    replace(status, '_', ' ') as status,
    damage,
    message,
    fails_alert_gate,
    row_number() over (partition by log_id order by incident_rank nulls last, opened_at desc, feature) as place
from feature_incidents
inner join logs using (model_name, model_version, dataset)
order by log_id, place
