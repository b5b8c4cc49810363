with periods as (

    select
        model_name,
        model_version,
        dataset,
        period_start,
        sum(case when outcome is not null then predictions else 0 end) as predictions,
        sum(case when outcome is null then predictions else 0 end) as pending_predictions,
        sum(case when outcome = 'TP' then predictions else 0 end) as tp,
        sum(case when outcome = 'FP' then predictions else 0 end) as fp,
        sum(case when outcome = 'TN' then predictions else 0 end) as tn,
        sum(case when outcome = 'FN' then predictions else 0 end) as fn
    from {{ ref('int_feature_audit__prediction_outcomes') }}
    where scope = 'period'
    group by model_name, model_version, dataset, period_start

)

select
    periods.*,
    periods.tp / nullif(periods.tp + periods.fp, 0) as precision,
    periods.tp / nullif(periods.tp + periods.fn, 0) as recall,
    (periods.tp + periods.tn) / nullif(periods.predictions, 0) as accuracy,
    periods.predictions / (periods.predictions + periods.pending_predictions) as label_coverage,
    calibration.mean_probability,
    calibration.positive_share,
    calibration.calibration,
    ndcg.attribution_ndcg
from periods
left join {{ ref('int_feature_audit__attribution_ndcg') }} as ndcg
    on {{ same_keys('periods', 'ndcg', model_keys() + ['period_start']) }}
left join {{ ref('int_feature_audit__calibration') }} as calibration
    on {{ same_keys('periods', 'calibration', model_keys() + ['period_start']) }} and calibration.scope = 'period'
