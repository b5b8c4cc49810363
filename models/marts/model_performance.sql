with periods as (

    select
        model_name,
        model_version,
        dataset,
        period_start,
        sum(case when outcome is not null then predictions else 0 end) as predictions,
        sum(case when outcome is null then predictions else 0 end) as pending_predictions,
        {{ sum_on('TP', 'predictions') }} as tp,
        {{ sum_on('FP', 'predictions') }} as fp,
        {{ sum_on('TN', 'predictions') }} as tn,
        {{ sum_on('FN', 'predictions') }} as fn,
        {{ sum_on('over', 'predictions') }} as over_predictions,
        {{ sum_on('under', 'predictions') }} as under_predictions,
        sum(case {{ task().is_right }} when true then predictions when false then 0 end)
        / nullif(sum(case when outcome is not null then predictions end), 0) as accuracy,
        sum(case when outcome is not null then w_loss end) / sum(case when outcome is not null then loss_w end) as mean_loss,
        -- The errors of one outcome all have the same sign.
        sum(abs(w_error)) / sum(case when w_error is not null then predictions end) as mean_absolute_error,
        sum(w_error) / sum(case when w_error is not null then predictions end) as bias
    from {{ ref('int_feature_audit__prediction_outcomes') }}
    where scope = 'period'
    group by model_name, model_version, dataset, period_start

)

select
    periods.*,
    periods.tp / nullif(periods.tp + periods.fp, 0) as precision,
    periods.tp / nullif(periods.tp + periods.fn, 0) as recall,
    periods.predictions / (periods.predictions + periods.pending_predictions) as label_coverage,
    -- A small period never has 30 labels, so it is provisional only while many are missing.
    coalesce(not labels.has_most_labels and periods.pending_predictions > periods.predictions / 4, false) as is_provisional,
    calibration.mean_probability,
    calibration.positive_share,
    calibration.calibration,
    ndcg.attribution_ndcg,
    versions.version_number
from periods
inner join {{ ref('int_feature_audit__versions') }} as versions on {{ same_keys('periods', 'versions', model_keys()) }}
left join {{ ref('int_feature_audit__alert_periods') }} as labels
    on {{ same_keys('periods', 'labels', model_keys() + ['period_start']) }}
left join {{ ref('int_feature_audit__attribution_ndcg') }} as ndcg
    on {{ same_keys('periods', 'ndcg', model_keys() + ['period_start']) }}
left join {{ ref('int_feature_audit__calibration') }} as calibration
    on {{ same_keys('periods', 'calibration', model_keys() + ['period_start']) }} and calibration.scope = 'period'
