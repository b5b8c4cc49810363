select
    log_id,
    feature,
    true_class,
    effect,
    loss_reduction,
    loss_reduction_stderr,
    mean_help,
    mean_help_stderr,
    predictions,
    errors_caused,
    errors_prevented,
    row_number() over (partition by log_id, feature order by loss_reduction, mean_help, true_class) as place
from feature_class_scores
inner join logs using (model_name, model_version, dataset)
where task = 'multiclass'
