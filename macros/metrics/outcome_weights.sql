{# Outcome, or true class, → its weight as a SQL literal. #}
{% macro outcome_weights() %}
    {% if feature_audit.task().weighed_by == 'true_class' %}
        {{ return(feature_audit.true_class_weights()) }}
    {% endif %}
    {% set outcomes = feature_audit.task().outcomes %}
    {% set weights = dict.fromkeys(outcomes, 1) %}
    {% set expected = 'a mapping from ' ~ outcomes[:-1] | join(', ') ~ ' or ' ~ outcomes[-1]
        ~ ' to a number of at least 0, such as {' ~ outcomes[1] ~ ': 3}, and not all 0' %}
    {% set given = feature_audit.setting('weights') %}
    {% for name, value in (given if given is mapping else {}).items() %}
        {% set outcome = outcomes | select('in', [name | upper, name | lower]) | first %}
        {% set weight = feature_audit.as_number_or_none(value) %}
        {% if not outcome or weight is none or not 0 <= weight <= 1e12 %}
            {% do feature_audit.refuse_setting('weights', expected) %}
        {% endif %}
        {% do weights.update({outcome: weight}) %}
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


{% macro true_class_weights() %}
    {% set given, literals = feature_audit.setting('weights'), {} %}
    {% for name, value in (given if given is mapping else {}).items() %}
        {% set weight = feature_audit.as_number_or_none(value) %}
        {% if name is boolean or weight is none or not 0 <= weight <= 1e12 %}
            {% do feature_audit.refuse_setting('weights', 'a mapping from true class, in quotes, to a number of at least 0, such as {"cat": 3}') %}
        {% endif %}
        {% do literals.update({feature_audit.class_spellings(name)[0]: feature_audit.number_literal(weight)}) %}
    {% endfor %}
    {{ return(literals) }}
{% endmacro %}


{# The weight that feature_audit_weights gives the value of this expression. #}
{% macro weight_of(key) -%}
    case
        {%- for name, weight in outcome_weights().items() %}
        when {{ key }} = {{ text_literal(name) }} then {{ weight }}
        {%- endfor %}
        when {{ key }} is not null then 1e0
    end
{%- endmacro %}
