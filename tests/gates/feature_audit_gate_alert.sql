{{ config(severity=gate_severity('alert'), tags=['feature_audit_gate']) }}

-- An alert in a model's latest period.
select
    model_name,
    model_version,
    dataset,
    feature,
    message
from {{ ref('feature_audit', 'feature_alerts') }}
where is_latest_period
