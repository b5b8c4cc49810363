{%- set keys = model_keys() + ['feature', 'opened_at'] -%}

-- An incident has an alert in each period from its opening to its closing. Only acceptance takes some away.
with alerts as (

    select
        {{ keys | join(', ') }},
        count(*) as alert_count,
        min(period_start) as first_period_start,
        max(period_start) as last_period_start
    from {{ ref('feature_audit', 'feature_alerts') }}
    group by {{ keys | join(', ') }}

),

incidents as (

    select * from {{ ref('feature_audit', 'feature_incidents') }}
    where not is_accepted

)

select incidents.*
from incidents
left join alerts on {{ same_keys('incidents', 'alerts', keys) }}
where
    alerts.alert_count is null
    or (alerts.first_period_start = incidents.opened_at and alerts.alert_count != incidents.periods)
    or alerts.last_period_start >= incidents.closed_at
    or (incidents.status = 'closed') != (incidents.closed_at is not null)
