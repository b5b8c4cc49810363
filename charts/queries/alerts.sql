select
    logs.log_id,
    feature,
    left(cast(period_start as varchar), period_length) as period,
    alert,
    alert_rank,
    message,
    z_score,
    is_latest_period,
    count(*) over same_feature as periods_alerted,
    left(cast(min(period_start) over same_feature as varchar), period_length) as first_period,
    row_number() over (partition by log_id order by period_start desc, alert_rank) as place
from feature_alerts
inner join logs using (model_name, model_version, dataset)
window same_feature as (partition by log_id, feature)
order by log_id, place
