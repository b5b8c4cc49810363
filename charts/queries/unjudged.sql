-- What holds for a whole version is shown once, with its first dataset.
select
    min(log_id) as log_id,
    gate,
    message,
    gate as place
from unjudged_gates as unjudged
inner join logs
    on
        unjudged.model_name = logs.model_name and unjudged.model_version = logs.model_version
        and coalesce(unjudged.dataset, logs.dataset) = logs.dataset
group by unjudged.model_name, unjudged.model_version, unjudged.dataset, gate, message
