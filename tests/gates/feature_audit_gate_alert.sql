{{ config(severity=gate_severity('alert'), tags=['feature_audit_gate']) }}

-- An incident that is open or awaits labels, in a version that is in use.
select
    model_name,
    model_version,
    dataset,
    feature,
    message,
    status,
    opened_at,
    damage
from {{ ref('feature_audit', 'feature_incidents') }}
where fails_alert_gate
