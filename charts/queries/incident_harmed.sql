-- Those of each feature's latest incident.
with latest as (

    select model_name, model_version, dataset, feature, max(opened_at) as opened_at from feature_incidents group by all

)

select
    log_id,
    feature,
    prediction_id,
    {{ period('period_start') }} as period,
    if(segment_count > 1, segment, null) as segment,
    outcome,
    help,
    {{ period('opened_at') }} as opened_at,
    harm_rank as place
from incident_predictions
inner join latest using (model_name, model_version, dataset, feature, opened_at)
inner join logs using (model_name, model_version, dataset)
