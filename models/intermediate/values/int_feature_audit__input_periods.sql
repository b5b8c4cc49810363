{%- set series = model_keys() | join(', ') -%}
{%- set is_named = "category not in ('" ~ missing_label() ~ "', '" ~ other_label() ~ "')" -%}

with cells as (

    select
        {{ series }},
        period_start,
        feature,
        category,
        low,
        high,
        sum(row_count) as row_count
    from {{ ref('int_feature_audit__value_statistics') }}
    group by {{ series }}, period_start, feature, category, low, high

),

features as (

    select distinct {{ series }}, feature
    from {{ ref('int_feature_audit__statistics') }}
    where term_kind = 'feature'

),

measured as (

    select
        *,
        (low + high) / 2 as number,
        case when low != 0 then ln(abs(low + high) / 2) end as log_size,
        case when low = high or {{ is_named }} then row_count else 0 end as alike_count,
        sum(row_count) over (partition by {{ series }}, period_start, feature) as period_rows
    from cells

),

periods as (

    select
        {{ series }},
        period_start,
        feature,
        sum(row_count) as row_count,
        sum(case when category = '{{ missing_label() }}' then row_count else 0 end) as missing_count,
        max(alike_count) as commonest_count,
        max(case when 2 * alike_count > period_rows then low end) as commonest_number,
        max(case when 2 * alike_count > period_rows then category end) as commonest_category,
        {% for measure in ['number', 'log_size'] -%}
            sum(case when {{ measure }} is not null then row_count end) as {{ measure }}_count,
            sum(row_count * {{ measure }}) as {{ measure }}_total,
            {{ spread_of(measure, '(case when ' ~ measure ~ ' is not null then row_count * 1e0 end)') }} as {{ measure }}_spread
            {{- ',' if not loop.last }}
        {% endfor %}
    from measured
    group by {{ series }}, period_start, feature

),

started as (

    select
        periods.*,
        {{ any_true('periods.missing_count < periods.row_count') }} over (
            partition by periods.model_name, periods.model_version, periods.dataset, periods.feature
            order by periods.period_start nulls first rows unbounded preceding
        ) as has_started
    from periods
    inner join features on {{ same_keys('periods', 'features', model_keys() + ['feature']) }}

),

compared as (

    select
        *,
        {{ any_true('missing_count < row_count') }} over (partition by {{ series }}, period_start)
        or count(*) over (partition by {{ series }}, period_start) = 1 as is_logged
    from started
    where has_started

)

-- Values were not logged, rather than missing, before a feature's first one and where several features all lack them.
select
    {{ series }},
    period_start,
    feature,
    row_count,
    missing_count,
    commonest_count,
    commonest_number,
    commonest_category,
    number_count,
    number_total / number_count as number_mean,
    number_spread / number_count as number_variance,
    log_size_count,
    log_size_total / log_size_count as log_size_mean,
    log_size_spread / log_size_count as log_size_variance
from compared
where is_logged
