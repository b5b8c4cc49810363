select
    metrics.model_name,
    metrics.model_version,
    metrics.dataset,
    metrics.period_start,
    metrics.feature,
    {{ metric_columns('metrics') }}
from {{ ref('int_feature_audit__feature_metrics') }} as metrics
where metrics.scope = 'period'
