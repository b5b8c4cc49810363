{{ config(severity=gate_severity('not_judged'), tags=['feature_audit_gate']) }}

-- A gate that passes only for want of data.
select
    model_name,
    model_version,
    dataset,
    gate,
    message
from {{ ref('feature_audit', 'unjudged_gates') }}
