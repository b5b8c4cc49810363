select
    logs.log_id,
    feature,
    prediction_id,
    left(cast(period_start as varchar), period_length) as period,
    segment,
    outcome,
    contribution
from harmful_predictions
inner join logs using (model_name, model_version, dataset)
inner join scores using (log_id, feature)
where scores.place <= getvariable('examples') and harm_rank <= getvariable('examples')
order by log_id, scores.place, harm_rank
