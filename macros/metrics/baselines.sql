{# A series is one model, version and dataset, period after period. #}

{# The window of a period and all before it, in a series or in one part of it. #}
{% macro so_far(keys=[]) -%}
    partition by {{ (model_keys() + keys) | join(', ') }} order by period_number rows unbounded preceding
{%- endmacro %}


{# The number of the last period so far in which the condition held, or 0. Two of these tell which came last. #}
{% macro last_period_when(condition) -%}
    max(case when {{ condition }} then period_number else 0 end) over ({{ so_far(['feature']) }})
{%- endmacro %}


{#
    A baseline is the last periods that have a value. `baseline_place` counts those before each period, so it
    stands still over the others, and `baseline` reaches back past them, however many there are.
#}
{% macro baseline_place(value, keys) -%}
    count({{ value }}) over ({{ so_far(keys) }}) - case when {{ value }} is null then 0 else 1 end
{%- endmacro %}

{% macro baseline(keys) -%}
    partition by {{ (model_keys() + keys) | join(', ') }} order by baseline_place
    range between {{ setting('baseline_periods') | int }} preceding and 1 preceding
{%- endmacro %}
