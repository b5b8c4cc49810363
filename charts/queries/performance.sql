select
    logs.log_id,
    left(cast(period_start as varchar), period_length) as period,
    precision,
    recall,
    label_coverage,
    attribution_ndcg
from model_performance
inner join logs using (model_name, model_version, dataset)
where period_start is not null
qualify row_number() over (partition by log_id order by period_start desc) <= getvariable('periods')
order by log_id, period_start
