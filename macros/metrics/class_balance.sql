{# A mean over both classes with this share of positives, and its standard error. #}
{% macro class_mix(share, on_positives, on_negatives) -%}
    ({{ share }} * {{ on_positives }} + (1 - {{ share }}) * {{ on_negatives }})
{%- endmacro %}

{% macro class_mix_stderr(share, on_positives, on_negatives) -%}
    sqrt(power({{ share }} * {{ on_positives }}, 2) + power((1 - {{ share }}) * {{ on_negatives }}, 2))
{%- endmacro %}


{# What is at stake in a prediction of this true class: the gain of being right plus the cost of being wrong. #}
{% macro class_weight(true_class) -%}
    {%- set weights = outcome_weights() -%}
    case {{ true_class }} when 'positive' then {{ weights.TP }} + {{ weights.FN }} else {{ weights.TN }} + {{ weights.FP }} end
{%- endmacro %}
