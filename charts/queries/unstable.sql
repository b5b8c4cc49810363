select
    logs.log_id,
    feature,
    replace(kind, '_', ' ') as kind,
    contrib_std,
    lowest_help,
    max_contrib,
    harm_share,
    hits,
    std_rank as place
from unstable_features
inner join logs using (model_name, model_version, dataset)
order by log_id, place
