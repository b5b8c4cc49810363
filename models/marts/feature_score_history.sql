select
    metrics.model_name,
    metrics.model_version,
    metrics.dataset,
    metrics.period_start,
    metrics.feature,
    {{ metric_columns('metrics') }},
    features.size as contribution_size
from {{ ref('int_feature_audit__feature_metrics') }} as metrics
left join {{ ref('int_feature_audit__period_features') }} as features
    on {{ same_keys('metrics', 'features', model_keys() + ['period_start', 'feature']) }}
where metrics.scope = 'period'
