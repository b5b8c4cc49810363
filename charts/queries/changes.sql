select
    logs.log_id,
    others.log_id as compared_log_id,
    feature,
    comparison,
    if(comparison = 'version', logs.model_version, logs.dataset)
    || ' against ' || if(comparison = 'version', compared_version, compared_dataset) as sides,
    replace(change, '_', ' ') as change,
    benefit_change,
    benefit_change_stderr,
    replace(comparisons.benefit_measure, '_', ' ') as benefit_measure,
    compared_verdict,
    verdict,
    regressed_in,
    is_open_regression,
    row_number() over (
        partition by logs.log_id order by change != 'worse', change != 'better', abs(benefit_change) desc, feature, comparison
    ) as place
from feature_comparisons as comparisons
inner join logs using (model_name, model_version, dataset)
left join logs as others
    on logs.model_name = others.model_name and compared_version = others.model_version and compared_dataset = others.dataset
