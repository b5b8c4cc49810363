select
    logs.log_id,
    feature,
    verdict,
    recommendation,
    selection_rank,
    fails_harmful_gate,
    score,
    score_stderr,
    benefit as effect,
    benefit_stderr as effect_stderr,
    importance,
    hits,
    fp_caused,
    fp_prevented,
    fn_caused,
    fn_prevented,
    verdict_rank as place
from feature_scores
inner join (
    select model_name, model_version, dataset, feature, recommendation, selection_rank from feature_selection
) as selection using (model_name, model_version, dataset, feature)
inner join logs using (model_name, model_version, dataset)
order by log_id, place
