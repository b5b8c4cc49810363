select
    metrics.model_name,
    metrics.model_version,
    metrics.dataset,
    metrics.feature,
    {{ metric_columns('metrics') }},
    versions.is_newest_version,
    {{ is_accepted('metrics') }} as is_accepted,
    metrics.verdict = 'harmful' and versions.is_newest_version and not {{ is_accepted('metrics') }} as fails_harmful_gate
from {{ ref('int_feature_audit__feature_metrics') }} as metrics
inner join {{ ref('int_feature_audit__versions') }} as versions on {{ same_keys('metrics', 'versions', model_keys()) }}
where metrics.scope = 'overall'
