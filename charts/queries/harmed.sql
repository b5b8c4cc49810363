select
    log_id,
    feature,
    prediction_id,
    {{ period('period_start') }} as period,
    if(segment_count > 1, segment, null) as segment,
    outcome,
    help,
    harm_rank as place
from harmful_predictions
inner join logs using (model_name, model_version, dataset)
