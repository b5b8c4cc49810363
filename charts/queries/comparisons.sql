-- `effect` is the change that the mart tested: in loss_reduction where both sides have a margin.
with changes as (

    select
        *,
        count(loss_reduction_change) over (partition by log_id, comparison) > 0 as by_loss
    from feature_comparisons
    inner join logs using (model_name, model_version, dataset)

)

select
    log_id,
    comparison,
    if(comparison = 'version', compared_version, compared_dataset) as compared,
    feature,
    replace(change, '_', ' ') as change,
    is_accepted,
    by_loss,
    if(by_loss, loss_reduction_change, balanced_score_change) as effect,
    if(by_loss, loss_reduction_change_stderr, balanced_score_change_stderr) as effect_stderr,
    row_number() over (
        partition by log_id, comparison order by change != 'worse', not is_significant, abs(effect) desc nulls last, feature
    ) as place
from changes
order by log_id, comparison, place
