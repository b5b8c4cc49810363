{# Outcome → its weight as a SQL literal. #}
{% macro outcome_weights() %}
    {% set weights = dict.fromkeys(feature_audit.outcomes(), 1) %}
    {% set expected = 'a mapping from TP, FP, TN or FN to a number of at least 0, such as {FP: 3}, and not all 0' %}
    {% set given = feature_audit.setting('weights') %}
    {% for outcome, value in (given if given is mapping else {}).items() %}
        {% set weight = feature_audit.as_number_or_none(value) %}
        {% if outcome | upper not in weights or weight is none or not 0 <= weight <= 1e12 %}
            {% do feature_audit.refuse_setting('weights', expected) %}
        {% endif %}
        {% do weights.update({outcome | upper: weight}) %}
    {% endfor %}
    {% if weights.values() | sum == 0 %}
        {% do feature_audit.refuse_setting('weights', expected) %}
    {% endif %}

    {% set literals = {} %}
    {% for outcome, weight in weights.items() %}
        {% do literals.update({outcome: feature_audit.number_literal(weight)}) %}
    {% endfor %}
    {{ return(literals) }}
{% endmacro %}
