-- The provisional periods at the end of a log, and how far its labels reach.
with marked as (

    select
        *,
        max(period_start) filter (not is_provisional) over (partition by log_id) as last_settled_start
    from model_performance
    inner join logs using (model_name, model_version, dataset)
    where period_start is not null and rows_labelled > 0

)

select
    log_id,
    any_value({{ period('last_settled_start') }}) as since,
    count(*) as period_count,
    sum(predictions) / sum(predictions + pending_predictions) as label_coverage,
    1 as place
from marked
where coalesce(period_start > last_settled_start, true)
group by log_id
