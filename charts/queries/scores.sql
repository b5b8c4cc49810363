-- `effect` is the column that the verdict rests on. Harmful features lead, and idle ones come last.
select
    logs.log_id,
    feature,
    verdict,
    is_accepted,
    score,
    score_stderr,
    if(has_margin, loss_reduction, balanced_score) as effect,
    if(has_margin, loss_reduction_stderr, balanced_score_stderr) as effect_stderr,
    importance,
    hits,
    fp_caused,
    fp_prevented,
    fn_caused,
    fn_prevented,
    row_number() over (
        partition by log_id order by verdict != 'harmful', verdict = 'idle', effect nulls last, score_rank
    ) as place
from feature_scores
inner join logs using (model_name, model_version, dataset)
order by log_id, place
