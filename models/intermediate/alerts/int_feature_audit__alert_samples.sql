{{ config(materialized='ephemeral') }}

{%- set measures = ['mean', 'size'] %}

with metrics as (

    select * from {{ ref('int_feature_audit__feature_metrics') }}

),

periods as (

    select * from {{ ref('int_feature_audit__alert_periods') }}

),

-- Every feature in every period, so that one that is absent is seen as all zeros.
grid as (

    select
        periods.*,
        overall.feature,
        {% for measure in measures -%}
            coalesce(overall.positive_{{ measure }} - overall.negative_{{ measure }}, 0) as {{ measure }}_class_gap,
            {% for population in populations() -%}
                coalesce(metrics.{{ population }}_{{ measure }}, 0) as {{ population }}_{{ measure }},
                coalesce(power(metrics.{{ population }}_{{ measure }}_stderr, 2), 0) as {{ population }}_{{ measure }}_error,
            {% endfor -%}
        {% endfor -%}
        coalesce(periods.positive_n >= 30 and periods.negative_n >= 30, false) as has_both_classes
    from periods
    inner join metrics as overall
        on {{ same_keys('periods', 'overall', model_keys()) }} and overall.scope = 'overall'
    left join metrics
        on
            {{ same_keys('overall', 'metrics', model_keys() + ['feature']) }}
            and periods.period_start = metrics.period_start

),

populations (population) as (

    values ('positive'), ('negative'), ('balanced'), ('all')

),

-- "Balanced" weighs the two classes alike: its mean is balanced_score.
samples as (

    select
        grid.*,
        populations.population,
        case populations.population
            {% for population in populations() -%}
                when '{{ population }}' then grid.{{ population }}_n
            {% endfor -%}
            when 'balanced' then case when grid.has_both_classes then 4 / (1 / grid.positive_n + 1 / grid.negative_n) end
        end as n
    from grid
    cross join populations

)

select
    model_name,
    model_version,
    dataset,
    period_start,
    period_number,
    feature,
    population,
    has_both_classes,
    {% for measure in measures -%}
        {{ measure }}_class_gap,
        case population
            {% for population in populations() -%}
                when '{{ population }}' then {{ population }}_{{ measure }}
            {% endfor -%}
            else (positive_{{ measure }} {{ '-' if measure == 'mean' else '+' }} negative_{{ measure }}) / 2
        end as {{ measure }}_now,
        coalesce(n, 0) * case population
            {% for population in populations() -%}
                when '{{ population }}' then {{ population }}_{{ measure }}_error
            {% endfor -%}
            else (positive_{{ measure }}_error + negative_{{ measure }}_error) / 4
        end as {{ measure }}_variance,
    {% endfor -%}
    coalesce(n, 0) as n
from samples
