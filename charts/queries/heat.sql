-- The features that had incidents, then the harmful ones, then the largest.
with first_incidents as (

    select log_id, feature, min(place) as incident_place from incidents group by all

),

drawn as (

    select
        log_id,
        feature,
        row_number() over (
            partition by log_id order by incident_place, verdict != 'harmful', importance desc, feature
        ) as feature_rank
    from features
    left join first_incidents using (log_id, feature)
    qualify feature_rank <= {{ limits.chart_rows }}

)

select
    log_id,
    feature,
    period,
    benefit,
    alert,
    is_provisional,
    feature_rank,
    row_number() over (partition by log_id, feature order by period desc) - 1 as periods_ago,
    (feature_rank, period) as place
from trend
inner join drawn using (log_id, feature)
qualify periods_ago < {{ limits.heat_periods }}
