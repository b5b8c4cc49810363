{#
    Your own metrics: column name → SQL over the building blocks in docs/metrics.md.
    Add a line here, or define default__feature_metrics() in your own project.
#}
{% macro default__feature_metrics() %}
    {{ return({
    }) }}
{% endmacro %}


{% macro feature_metrics() %}
    {{ return(adapter.dispatch('feature_metrics', 'feature_audit')()) }}
{% endmacro %}
