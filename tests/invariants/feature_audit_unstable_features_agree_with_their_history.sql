-- A feature's extremes are those of its periods. One that was strong in some and harmful in others must be listed.
with periods as (

    select
        model_name,
        model_version,
        dataset,
        feature,
        min(min_contrib) as min_contrib,
        max(max_contrib) as max_contrib
    from {{ ref('feature_audit', 'feature_score_history') }}
    group by model_name, model_version, dataset, feature

)

select periods.*
from periods
inner join {{ ref('feature_audit', 'int_feature_audit__feature_metrics') }} as metrics
    on {{ same_keys('periods', 'metrics', model_keys() + ['feature']) }} and metrics.scope = 'overall'
left join {{ ref('feature_audit', 'unstable_features') }} as unstable
    on {{ same_keys('periods', 'unstable', model_keys() + ['feature']) }}
where
    case
        when unstable.feature is null
            then
                periods.max_contrib > {{ scaled_setting('unstable_high') }}
                and periods.min_contrib < {{ scaled_setting('unstable_low') }}
        else not coalesce(unstable.min_contrib = periods.min_contrib and unstable.max_contrib = periods.max_contrib, false)
    end
