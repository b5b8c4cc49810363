{% macro gate_severity(gate) %}
    {{ return('error' if gate in feature_audit.setting_list('fail_on') else 'warn') }}
{% endmacro %}


{# Whoever relies on a gate to release a version must not get a pass for want of labels. #}
{% macro union_unjudged(gate) -%}
    {%- set unjudged = ref('feature_audit', 'unjudged_gates') -%}
    {%- if gate in feature_audit.setting_list('fail_on') %}
    union all
    select model_name, model_version, dataset, null as feature, message from {{ unjudged }} where gate = '{{ gate }}'
    {%- endif %}
{%- endmacro %}
