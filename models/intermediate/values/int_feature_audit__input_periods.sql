{%- set series = model_keys() | join(', ') -%}
{%- set is_named = "category not in ('" ~ missing_label() ~ "', '" ~ other_label() ~ "')" -%}
{%- set period = 'partition by ' ~ series ~ ', period_start, feature' %}

-- Of several classes, the last stands for the label.
with labelled as (

    select
        *,
        max(true_class) over (partition by {{ series }}) as last_class
    from {{ ref('int_feature_audit__value_statistics') }}

),

cells as (

    select
        {{ series }},
        period_start,
        feature,
        category,
        low,
        high,
        sum(row_count * coalesce(mean, (low + high) / 2)) / sum(row_count) as number,
        sum(row_count) as row_count,
        sum(case when true_class = last_class then row_count end) as positive_count,
        sum(case when true_class != last_class then row_count end) as negative_count
    from labelled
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
        case when number != 0 then ln(abs(number)) end as log_size,
        case when low = high or {{ is_named }} then row_count else 0 end as alike_count,
        dense_rank() over (partition by {{ series }}, feature order by period_start nulls first) as period_number
    from cells

),

earlier as (

    {% set before %}partition by {{ series }}, feature order by period_number range between unbounded preceding and 2 preceding{% endset -%}
    select
        *,
        min(low) over ({{ before }}) as earlier_low,
        max(high) over ({{ before }}) as earlier_high,
        sum(row_count) over ({{ period }}) as period_rows
    from measured

),

-- A number is new in the first two periods that have it. An input that drifts gets there by steps, or with all its rows.
novelties as (

    select
        *,
        case
            when
                low = high and row_count >= 10 and row_count < 0.9 * period_rows
                and greatest(earlier_low - low, low - earlier_high) > earlier_high - earlier_low
                then row_count
        end as new_count
    from earlier

),

-- A value is named only if ten rows have it, or most.
leaders as (

    select
        *,
        alike_count = max(alike_count) over ({{ period }})
        and (alike_count >= 10 or 2 * alike_count > period_rows) as is_commonest,
        new_count = max(new_count) over ({{ period }}) as is_commonest_new
    from novelties

),

periods as (

    select
        {{ series }},
        period_start,
        feature,
        sum(row_count) as row_count,
        sum(case when category = '{{ missing_label() }}' then row_count else 0 end) as missing_count,
        max(alike_count) as commonest_count,
        max(case when is_commonest then low end) as commonest_number,
        max(case when is_commonest then category end) as commonest_category,
        min(number) as least_number,
        max(number) as greatest_number,
        max(new_count) as new_count,
        max(case when is_commonest_new then low end) as new_number,
        {% for class in ['positive', 'negative'] -%}
            sum(case when number is not null then {{ class }}_count end) as {{ class }}_count,
            sum({{ class }}_count * number) as {{ class }}_total,
        {% endfor -%}
        {% for measure in ['number', 'log_size'] -%}
            sum(case when {{ measure }} is not null then row_count end) as {{ measure }}_count,
            sum(row_count * {{ measure }}) as {{ measure }}_total,
            {{ spread_of(measure, '(case when ' ~ measure ~ ' is not null then row_count * 1e0 end)') }} as {{ measure }}_spread
            {{- ',' if not loop.last }}
        {% endfor %}
    from leaders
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
    new_count,
    new_number,
    positive_count + negative_count as labelled_count,
    (positive_total / positive_count - negative_total / negative_count)
    * sqrt(1e0 * positive_count * negative_count) / (positive_count + negative_count)
    / case when number_spread > 0 and least_number < greatest_number then sqrt(number_spread / number_count) end
        as label_correlation,
    number_count,
    number_total / number_count as number_mean,
    number_spread / number_count as number_variance,
    log_size_count,
    log_size_total / log_size_count as log_size_mean,
    log_size_spread / log_size_count as log_size_variance
from compared
where is_logged
