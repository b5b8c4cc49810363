-- This holds for any weights. A formula of the user's own need not be a mean, and then has no score_stderr.
select *
from {{ ref('feature_audit', 'feature_scores') }}
where
    score_stderr is not null and not coalesce(
        score between min_contrib - 1e-9 * (1 + abs(min_contrib)) and max_contrib + 1e-9 * (1 + abs(max_contrib)),
        false
    )
