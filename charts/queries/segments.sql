-- Where not everything fits, features and segments with a harmful cell are kept first.
with cells as (

    select
        logs.log_id,
        feature,
        segment,
        verdict,
        benefit as effect,
        predictions
    from feature_segment_scores
    inner join logs using (model_name, model_version, dataset)
    where predictions > 0

),

kept_segments as (

    select
        log_id,
        segment,
        count(*) over (partition by log_id) as segment_count
    from cells
    group by log_id, segment
    qualify
        row_number() over (partition by log_id order by bool_or(verdict = 'harmful') desc, max(predictions) desc, segment)
        <= getvariable('segments')

),

kept_features as (

    select
        log_id,
        feature,
        row_number() over (partition by log_id order by bool_or(verdict = 'harmful') desc, min(effect), feature) as place
    from cells
    group by log_id, feature
    qualify place <= getvariable('features')

)

select *
from cells
inner join kept_segments using (log_id, segment)
inner join kept_features using (log_id, feature)
where segment_count > 1
order by log_id, place, segment
