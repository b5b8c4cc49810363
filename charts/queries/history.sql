-- The first feature is the suspect: the top of the latest period with alerts, else the worst overall.
with alerted as (

    select
        log_id,
        feature,
        min(place) as alert_place
    from alerts
    group by all

),

kept_features as (

    select
        log_id,
        feature,
        row_number() over (partition by log_id order by alert_place nulls last, scores.place) as feature_place
    from scores
    left join alerted using (log_id, feature)
    qualify feature_place <= getvariable('features')

),

cells as (

    select
        logs.log_id,
        feature,
        left(cast(period_start as varchar), period_length) as period,
        benefit as effect,
        benefit_stderr as effect_stderr,
        importance
    from feature_score_history
    inner join logs using (model_name, model_version, dataset)

)

-- Every period gets a cell, so that one without labels keeps its column and its alerts.
select
    log_id,
    feature,
    period,
    effect,
    effect_stderr,
    importance,
    replace(alert, '_', ' ') as alert,
    feature_place as place
from kept_features
inner join performance using (log_id)
left join cells using (log_id, feature, period)
left join alerts using (log_id, feature, period)
order by log_id, feature_place, period
