select
    log_id,
    feature,
    replace(kind, '_', ' ') as kind,
    lowest_help,
    max_contrib,
    contrib_std,
    harm_share,
    potential,
    columns('^worst_'),
    potential_rank as place
from unstable_features
inner join logs using (model_name, model_version, dataset)
