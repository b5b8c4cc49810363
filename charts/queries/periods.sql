select
    log_id,
    {{ period('period_start') }} as period,
    predictions,
    pending_predictions,
    label_coverage,
    is_provisional,
    {{ words.performance_columns | join(', ') }},
    attribution_ndcg,
    calibration,
    mean_probability,
    positive_share,
    period_start as place
from model_performance
inner join logs using (model_name, model_version, dataset)
where period_start is not null
qualify row_number() over (partition by log_id order by period_start desc) <= {{ limits.periods }}
