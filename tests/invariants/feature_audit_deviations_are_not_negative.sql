select *
from {{ ref('feature_audit', 'feature_scores') }}
where
    (hits > 1 and contrib_std is null)
    {% for column in ['contrib_std', 'score_stderr', 'balanced_score_stderr', 'loss_reduction_stderr'] -%}
        or {{ column }} < 0 or not {{ is_finite(column) }}
    {% endfor %}
