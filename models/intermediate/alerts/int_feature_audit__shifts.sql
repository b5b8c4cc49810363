{{ config(materialized='ephemeral') }}

{%- set measures = ['mean', 'size'] %}
{%- set is_complete = 'n > 0 and due <= 0.05' %}
{%- set period = 'model_name, model_version, dataset, period_start' %}

with samples as (

    select * from {{ ref('int_feature_audit__alert_samples') }}

),

first_sums as (

    select
        *,
        {{ baseline_sums('first', is_complete) }},
        {{ critical_z(0.01, '6 * feature_count') }} as critical_z
    from (
        select
            *,
            count(*) over (partition by {{ period }}, population) as feature_count
        from samples
    ) as counted

),

first_pass as (

    {{ select_baseline_comparison('first_sums', 'first') }}

),

-- All predictions together move with the class balance, so they count only where the classes cannot be compared.
chosen as (

    select
        *,
        population != 'all' or not max(population = 'balanced' and first_is_testable and {{ is_complete }}) over (
            partition by {{ period }}, feature
        ) as is_counted
    from first_pass

),

flagged as (

    select
        *,
        max(
            case
                when first_is_testable and is_counted and (
                    {{ is_shifted('first', 'mean') }} or {{ is_shifted('first', 'size') }}
                ) then 1
                else 0
            end
        ) over (partition by {{ period }}, feature) as is_flagged
    from chosen

),

-- The second pass leaves flagged periods out, so that a fault cannot hide in its own baseline.
clean_sums as (

    select
        *,
        {{ baseline_sums('clean', is_complete ~ ' and is_flagged = 0') }}
    from flagged

),

-- Once flagged periods fill the baseline, they are the new normal.
second_sums as (

    select
        *,
        {% for sum in baseline_terms() -%}
            case when clean_n >= 30 then clean_{{ sum }} else first_{{ sum }} end as second_{{ sum }}{{ ',' if not loop.last }}
        {% endfor %}
    from clean_sums

),

second_pass as (

    {{ select_baseline_comparison('second_sums', 'second', allow_for_swings=true) }}

),

-- A change in class balance moves every feature along its gap between the classes. Without labels,
-- that change is estimated by least squares from the other features, and its share of a shift is discounted.
balance_terms as (

    select
        *,
        coalesce(mean_class_gap * second_mean_shift / nullif(second_mean_error, 0), 0) as own_product,
        coalesce(mean_class_gap * mean_class_gap / nullif(second_mean_error, 0), 0) as own_precision
    from second_pass

),

balance as (

    select
        *,
        sum(own_product) over (partition by {{ period }}, population) - own_product as others_product,
        -- The 16 is a prior: a change in the share of positives is rarely much over a quarter.
        abs(sum(own_precision) over (partition by {{ period }}, population) - own_precision) + 16 as others_precision
    from balance_terms

),

adjusted as (

    select
        *,
        {% for measure in measures -%}
            case
                when population = 'all'
                    then second_{{ measure }}_shift
                    - {{ measure }}_class_gap * {{ clip('others_product / others_precision', -1, 1) }}
                else second_{{ measure }}_shift
            end as own_{{ measure }}_shift,
            second_{{ measure }}_error + case
                when population = 'all' then power({{ measure }}_class_gap, 2) / others_precision
                else 0
            end as own_{{ measure }}_error,
        {% endfor -%}
        second_least_shift as own_least_shift
    from balance

)

select
    model_name,
    model_version,
    dataset,
    period_start,
    feature,
    population,
    {% for measure in measures -%}
        {{ measure }}_now,
        second_{{ measure }}_before as {{ measure }}_before,
        is_counted and {{ is_shifted('second', measure) }} and {{ is_shifted('own', measure) }} as has_{{ measure }}_shifted,
        case when is_counted then abs(own_{{ measure }}_shift) / sqrt(own_{{ measure }}_error + 1e-12) else 0 end
            as {{ measure }}_z,
    {% endfor -%}
    -- Suspects are ranked by distance, not by z, which is huge for any neighbour that hardly varies.
    case
        when is_counted then greatest(
            {% for measure in measures -%}
                abs(own_{{ measure }}_shift) - 2 * sqrt(own_{{ measure }}_error),
            {% endfor -%}
            0
        )
        else 0
    end as movement,
    population = 'all' and {{ is_shifted('second', 'size') }} and size_now <= 0.01 * second_size_before as went_silent,
    population = 'all' and {{ is_shifted('second', 'size') }} and second_size_before <= 0.01 * size_now as appeared
from adjusted
where second_is_testable
