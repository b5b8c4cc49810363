{# One pass of int_feature_audit__shifts. Each pass prefixes its columns with its name. #}

{% macro baseline_terms() %}
    {% set terms = {'periods': '1', 'n': 'n', 'n_sq': 'n * n'} %}
    {% for measure in ['mean', 'size'] %}
        {% do terms.update({
            measure ~ '_sum': 'n * ' ~ measure ~ '_now',
            measure ~ '_sq_sum': 'n * ' ~ measure ~ '_now * ' ~ measure ~ '_now',
            measure ~ '_variance_sum': 'n * ' ~ measure ~ '_variance',
        }) %}
    {% endfor %}
    {{ return(terms) }}
{% endmacro %}


{% macro baseline_sums(pass, is_included) -%}
    {%- for name, term in baseline_terms().items() %}
        sum(case when {{ is_included }} then {{ term }} else 0 end) over (
            partition by model_name, model_version, dataset, feature, population
            order by period_start
            rows between {{ setting('baseline_periods') | int }} preceding and 1 preceding
        ) as {{ pass }}_{{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}


{#
    A shift's `error` is its variance under no change. It takes the larger of the two periods' variances,
    since a small sample of a skewed feature tends to understate its own. Labels seldom arrive in random
    order: with `due` still to come for each one in, a class's mean can be off by sqrt(due × variance) at
    most (Cauchy-Schwarz), so the critical shift grows by that much, in quadrature.
    `allow_for_swings` adds the variance between the baseline's periods, as far as chance does not
    explain it (DerSimonian and Laird).
#}
{% macro select_baseline_comparison(relation, pass, allow_for_swings=false) %}
    {%- set min_shift = number_setting('min_shift') -%}
    with pooled as (
        select
            *,
            {%- for measure in ['mean', 'size'] %}
            {{ pass }}_{{ measure }}_sum / nullif({{ pass }}_n, 0) as {{ pass }}_{{ measure }}_before,
            {{ pass }}_{{ measure }}_variance_sum / nullif({{ pass }}_n, 0) as {{ pass }}_{{ measure }}_variance,
            {%- endfor %}
            coalesce(period_number > 3 and n >= 30 and {{ pass }}_n >= 30, false) as {{ pass }}_is_testable
        from {{ relation }}
    )

    select
        *,
        {%- for measure in ['mean', 'size'] %}
        {%- set column = pass ~ '_' ~ measure %}
        {{ measure }}_now - {{ column }}_before as {{ column }}_shift,
        case when {{ pass }}_is_testable then
            greatest({{ measure }}_variance, {{ column }}_variance) * (1 / n + due / (critical_z * critical_z))
            + {{ column }}_variance / {{ pass }}_n
            {%- if allow_for_swings %}
            + case when {{ pass }}_periods > 1 then (1 + 1e0 / {{ pass }}_periods) * greatest(
                {{ column }}_sq_sum - {{ column }}_sum * {{ column }}_before
                - {{ column }}_variance * ({{ pass }}_periods - 1 + 2 * sqrt(2 * ({{ pass }}_periods - 1))),
                0
            ) / ({{ pass }}_n - {{ pass }}_n_sq / {{ pass }}_n) else 0 end
            {%- endif %}
        end as {{ column }}_error,
        {%- endfor %}
        {#- A shift must matter beside the feature's own size, and beside the average feature's. #}
        {{ min_shift }} * greatest(
            {{ pass }}_size_before,
            avg({{ pass }}_size_before) over (partition by model_name, model_version, dataset, period_start, population) / 5
        ) as {{ pass }}_least_shift
    from pooled
{% endmacro %}


{% macro is_shifted(pass, measure) -%}
    {%- set column = pass ~ '_' ~ measure -%}
    abs({{ column }}_shift) > greatest({{ pass }}_least_shift, critical_z * sqrt({{ column }}_error), 1e-9)
{%- endmacro %}


{% macro populations() %}{{ return(['positive', 'negative', 'all']) }}{% endmacro %}
