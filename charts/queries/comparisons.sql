select
    log_id,
    comparison,
    if(comparison = 'version', compared_version, compared_dataset) as compared,
    feature,
    replace(change, '_', ' ') as change,
    regressed_in,
    regressed_in is not null and feature_comparisons.is_newest_version and not is_accepted as is_regression,
    benefit_measure,
    benefit_change as effect,
    benefit_change_stderr as effect_stderr,
    row_number() over (
        partition by log_id, comparison order by change != 'worse', not is_significant, abs(effect) desc nulls last, feature
    ) as place
from feature_comparisons
inner join logs using (model_name, model_version, dataset)
order by log_id, comparison, place
