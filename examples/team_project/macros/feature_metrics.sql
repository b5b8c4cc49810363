{# A false positive costs this team three times what a true positive earns. #}
{% macro default__feature_metrics() %}
    {{ return({'precision_score': '(tp_help + 3 * fp_help) / nullif(tp_hits + 3 * fp_hits, 0)'}) }}
{% endmacro %}
