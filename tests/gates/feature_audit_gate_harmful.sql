{{ config(severity=gate_severity('harmful'), tags=['feature_audit_gate']) }}

-- A harmful feature in a model's newest version.
select
    model_name,
    model_version,
    dataset,
    feature,
    feature || ' is harmful.' as message
from {{ ref('feature_audit', 'feature_scores') }}
where fails_harmful_gate
{{ union_unjudged('harmful') }}
