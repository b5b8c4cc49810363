select
    logs.log_id,
    feature,
    left(cast(period_start as varchar), period_length) as period,
    alert,
    row_number() over (partition by log_id order by period_start desc, alert_rank) as place
from feature_alerts
inner join logs using (model_name, model_version, dataset)
order by log_id, place
