{{ config(materialized='ephemeral') }}

{%- set measures = ['mean', 'size'] %}

with metrics as (

    select * from {{ ref('int_feature_audit__period_means') }}

),

periods as (

    select * from {{ ref('int_feature_audit__alert_periods') }}

),

-- Every feature in every period, so that one that is absent is seen as all zeros.
grid as (

    select
        periods.*,
        {% for measure in measures -%}
            gaps.{{ measure }}_class_gap,
            {% for population in populations() -%}
                coalesce(metrics.{{ population }}_{{ measure }}, 0) as {{ population }}_{{ measure }},
                coalesce(power(metrics.{{ population }}_{{ measure }}_stderr, 2), 0) as {{ population }}_{{ measure }}_error,
            {% endfor -%}
        {% endfor -%}
        gaps.feature
    from periods
    inner join {{ ref('int_feature_audit__class_gaps') }} as gaps on {{ same_keys('periods', 'gaps', model_keys()) }}
    left join metrics
        on
            {{ same_keys('gaps', 'metrics', model_keys() + ['feature']) }}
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
            when 'balanced' then case
                when least(grid.positive_n, grid.negative_n) >= 30 then 4 / (1 / grid.positive_n + 1 / grid.negative_n)
            end
        end as n,
        case populations.population
            when 'positive' then grid.positive_due
            when 'negative' then grid.negative_due
            when 'balanced' then (grid.positive_due + grid.negative_due) / 2
        end as due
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
    coalesce(due, 0) as due,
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
