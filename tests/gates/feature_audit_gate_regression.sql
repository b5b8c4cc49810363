{{ config(severity=gate_severity('regression'), tags=['feature_audit_gate']) }}

-- A feature that is significantly worse in a model's newest version than in the one before.
select
    model_name,
    model_version,
    dataset,
    feature,
    feature || ' is worse than in ' || compared_version || '.' as message
from {{ ref('feature_audit', 'feature_comparisons') }}
where fails_regression_gate
{{ union_unjudged('regression') }}
