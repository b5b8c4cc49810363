{{ config(materialized='ephemeral') }}

with log_rows as (

    select
        *,
        coalesce({{ list_sum(list_filter('grouped_contributions', 'v', is_finite('v'))) }}, 0) as total
    from {{ ref('stg_feature_audit__grouped_values') }}

)

select
    *,
    1e0 as toward_positive,
    total as margin,
    'predicted_class' as margin_source,
    coalesce(late_label, logged_label) as true_class,
    coalesce(logged_prediction, explained_class) as predicted_class,
    case
        when coalesce(logged_prediction, explained_class) is null
            then 'it has no prediction, so the class that it explains is unknown. Fill it in'
        when explained_class != logged_prediction
            then
                'it explains "' || explained_class || '", but predicts "' || logged_prediction
                || '". For a log of every class, remove feature_audit_sign'
    end as task_problem
from {{ computed_once('log_rows') }}
