{%- set keys = model_keys() + ['feature'] -%}

with periods as (

    {% set incident %}partition by {{ keys | join(', ') }}, opened_at{% endset -%}
    select
        *,
        count(*) over ({{ incident }}) as period_count,
        max(period_start) over ({{ incident }}) as last_period_start
    from {{ ref('int_feature_audit__incident_periods') }}

),

alerts as (

    select * from {{ ref('feature_alerts') }}
    where is_latest_period

)

-- An incident's last period knows all of it. If another period follows, that one closed it.
select
    periods.model_name,
    periods.model_version,
    periods.dataset,
    periods.feature,
    periods.opened_at,
    periods.next_period_start as closed_at,
    case when periods.next_period_start is null then periods.status else 'closed' end as status,
    periods.kind,
    periods.period_count as periods,
    periods.has_input_changed,
    periods.statistic,
    periods.value_before,
    periods.value_after,
    periods.is_confirmed,
    periods.damage,
    case when periods.damage is not null then coalesce(periods.damage_measure, 'loss_reduction') end as damage_measure,
    periods.labelled_rows,
    periods.errors_caused,
    periods.errors_prevented,
    coalesce(alerts.message, periods.message) as message,
    alerts.alert_rank as incident_rank,
    periods.is_accepted,
    alerts.alert_rank is not null as fails_alert_gate
from periods
left join alerts on {{ same_keys('periods', 'alerts', keys) }} and periods.period_start = alerts.period_start
where periods.period_start = periods.last_period_start
