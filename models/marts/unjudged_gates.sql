{%- set one_class = 'the log explains only the predicted class.' if task().explains_one_class -%}

with versions as (

    select * from {{ ref('int_feature_audit__versions') }}

),

periods as (

    select * from {{ ref('int_feature_audit__alert_periods') }}

),

scores as (

    select * from {{ ref('feature_scores') }}

),

comparisons as (

    select * from {{ ref('feature_comparisons') }}

),

latest_periods as (

    select
        periods.*,
        {{ any_true('periods.is_judged') }} over (partition by periods.model_name, periods.model_version) as is_version_judged
    from periods
    inner join versions
        on {{ same_keys('periods', 'versions', model_keys()) }} and periods.period_start = versions.live_period_start

),

-- A dataset of one period, beside traffic that is judged, is a test set: nobody waits for its incidents.
alerts as (

    select
        model_name,
        model_version,
        dataset,
        'alert' as gate,
        case
            when has_enough_rows then 'Incidents could not be judged: that takes three earlier periods of 30 predictions.'
            else 'Incidents could not be judged: the latest period has fewer than 30 predictions.'
        end as message
    from latest_periods
    where not is_judged and not (period_number = 1 and is_version_judged)

),

-- A version is judged once any of its datasets is: a labelled test set speaks for traffic that has no labels yet.
harmful as (

    select
        model_name,
        model_version,
        cast(null as {{ dbt.type_string() }}) as dataset,
        'harmful' as gate,
        'Harm could not be judged: {{ one_class or "no feature is shown to help or to harm. More labels may tell." }}' as message
    from scores
    where is_newest_version
    group by model_name, model_version
    having not {{ any_true("verdict in ('helpful', 'harmful')") }}

),

regression as (

    select
        model_name,
        model_version,
        cast(null as {{ dbt.type_string() }}) as dataset,
        'regression' as gate,
        'Regressions could not be judged: {{ one_class or "this version or the one before has too few labels." }}' as message
    from comparisons
    where is_newest_version and comparison = 'version'
    group by model_name, model_version
    having not {{ any_true("change in ('worse', 'better', 'within_noise')") }}

)

select * from alerts
union all
select * from harmful
union all
select * from regression
