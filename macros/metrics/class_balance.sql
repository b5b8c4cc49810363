{# How many true classes it takes to judge a feature. #}
{% macro least_classes() %}{{ 2 if task().has_classes else 1 }}{% endmacro %}


{# What is at stake in a prediction of this true class: the gain of being right plus the cost of being wrong. #}
{% macro class_weight(true_class) -%}
    {%- set weights = outcome_weights() -%}
    {%- if 'TP' in task().outcomes -%}
        case {{ true_class }} when 'positive' then {{ weights.TP }} + {{ weights.FN }} else {{ weights.TN }} + {{ weights.FP }} end
    {%- else -%}
        {{ weight_of(true_class) }}
    {%- endif -%}
{%- endmacro %}


{# The cost of being wrong alone. #}
{% macro error_weight(true_class) -%}
    {{ weight_of(task().get('error_outcome', '{}').format(true_class)) }}
{%- endmacro %}
