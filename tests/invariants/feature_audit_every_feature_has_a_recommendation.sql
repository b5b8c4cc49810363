select
    scores.model_name,
    scores.model_version,
    scores.dataset,
    scores.feature
from {{ ref('feature_audit', 'feature_scores') }} as scores
left join {{ ref('feature_audit', 'feature_selection') }} as selection
    on {{ same_keys('scores', 'selection', model_keys() + ['feature']) }}
where selection.recommendation is null
