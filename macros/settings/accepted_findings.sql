{# feature_audit_accepted as a list of dicts with feature, model and until. #}
{% macro accepted_findings() %}
    {% set findings = [] %}
    {% for item in feature_audit.setting_list('accepted') %}
        {% set given = item if item is mapping else {'feature': item} %}
        {% set until = given['until'] | string if given.get('until') is not none else none %}
        {% if given.get('feature') is none
            or given | reject('in', ['feature', 'model', 'until', 'reason']) | list
            or (until and not modules.re.match('\\d{4}-(0\\d|1[0-2])-[0-3]\\d$', until)) %}
            {% do feature_audit.refuse_setting(
                'accepted', 'a list of feature names, or of {feature: age, model: churn, until: 2027-03-31, reason: ...}'
            ) %}
        {% endif %}
        {% do findings.append({'feature': given.feature, 'model': given.get('model'), 'until': until}) %}
    {% endfor %}
    {{ return(findings) }}
{% endmacro %}


{# Whether a row's feature and model_name are accepted at that time, which defaults to today. #}
{% macro is_accepted(relation, time=none) -%}
    {%- set day = 'cast(' ~ time ~ ' as date)' if time else "date '" ~ run_started_at.strftime('%Y-%m-%d') ~ "'" -%}
    (1 = 0
    {%- for finding in accepted_findings() %}
        or ({{ relation }}.feature = {{ text_literal(finding.feature) }}
        {%- if finding.model is not none %} and {{ relation }}.model_name = {{ text_literal(finding.model) }}{% endif %}
        {%- if finding.until %} and {{ day }} <= date '{{ finding.until }}'{% endif %})
    {%- endfor %})
{%- endmacro %}
