{% macro gate_severity(gate) %}
    {{ return('error' if gate in feature_audit.setting_list('fail_on') else 'warn') }}
{% endmacro %}
