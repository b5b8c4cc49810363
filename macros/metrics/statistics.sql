{#
    A spread is Σ weight × (value − weighted mean)². It comes from the engine's running covariance, because a sum of
    squares would lose the spread of values that are large and close together.
#}
{% macro spread_of(value, weight) -%}
    count({{ value }}) * abs(
        covar_pop({{ weight }} * {{ value }}, {{ value }})
        - sum({{ weight }} * {{ value }}) / nullif(sum({{ weight }}), 0) * covar_pop({{ weight }}, {{ value }})
    )
{%- endmacro %}


{# The spread of groups taken together, from each one's spread, weight and weighted sum. #}
{% macro pooled_spread(spread, weight, total) -%}
    (sum({{ spread }}) + coalesce({{ spread_of('(' ~ total ~ ' / nullif(' ~ weight ~ ', 0))', weight) }}, 0))
{%- endmacro %}


{# The standard error of a weighted mean, sqrt(Σw²(x − mean)²) ÷ Σw, from the spread under squared weights. #}
{% macro stderr_from_spread(mean, w, w2, w2_x, w2_spread) -%}
    sqrt({{ w2_spread }} + {{ w2 }} * power({{ w2_x }} / nullif({{ w2 }}, 0) - {{ mean }}, 2)) / nullif({{ w }}, 0)
{%- endmacro %}


{# The same from a sum of squares, for values whose mean is not far above their deviation. #}
{% macro mean_stderr(mean, w, w2, w2_x, w2_xx) -%}
    {%- set spread -%}
        ({{ w2_xx }} - 2 * {{ mean }} * {{ w2_x }} + {{ mean }} * {{ mean }} * {{ w2 }})
    {%- endset -%}
    {#- For constant values the subtraction leaves only rounding, of either sign. -#}
    sqrt(case when {{ spread }} <= 1e-13 * {{ w2_xx }} then 0 else {{ spread }} end) / nullif({{ w }}, 0)
{%- endmacro %}


{#
    How many standard errors from 0 are significant at level `alpha`, two-sided, over this many tests
    (Bonferroni). The normal quantile is Acklam's approximation for the tail, good to about 1e-8.
#}
{% macro critical_z(alpha, tests) -%}
    {%- set q = 'sqrt(-2 * ln(' ~ number_literal(alpha / 2) ~ ' / (' ~ tests ~ ')))' -%}
    (((((7.784894002430293e-3 * {{ q }} + 3.223964580411365e-1) * {{ q }} + 2.400758277161838e0) * {{ q }}
        + 2.549732539343734e0) * {{ q }} - 4.374664141464968e0) * {{ q }} - 2.938163982698783e0)
    / ((((7.784695709041462e-3 * {{ q }} + 3.224671290700398e-1) * {{ q }} + 2.445134137142996e0) * {{ q }}
        + 3.754408661907416e0) * {{ q }} + 1)
{%- endmacro %}


{# Without row weights, w and w2 give the same aggregates, which the engine computes once. #}
{% macro weight_factors(has_weights) %}
    {{ return({'w': 'weight * ', 'w2': 'weight * weight * '} if has_weights else {'w': '', 'w2': ''}) }}
{% endmacro %}


{% macro log_has_weights() %}
    {{ return(query_rows('select 1 from ' ~ ref('stg_feature_audit__deliveries') ~ ' where has_weights limit 1') | length > 0) }}
{% endmacro %}
