{#
    The formula behind `score`. Define default__feature_score() in your own project, or edit it here
    along with its unit test in int_feature_audit__feature_metrics.yml.
#}
{% macro default__feature_score() -%}
    {%- set weights = feature_audit.outcome_weights() -%}
    {%- if 'TP' in feature_audit.task().outcomes -%}
    ({{ weights.TP }} * tp_help + {{ weights.FP }} * fp_help + {{ weights.TN }} * tn_help + {{ weights.FN }} * fn_help)
    / nullif({{ weights.TP }} * tp_hits + {{ weights.FP }} * fp_hits + {{ weights.TN }} * tn_hits + {{ weights.FN }} * fn_hits, 0)
    {%- else -%}
    {#- The same mean, over another task's outcomes. -#}
    weighted_mean_help
    {%- endif -%}
{%- endmacro %}


{% macro feature_score() %}
    {{ return(adapter.dispatch('feature_score', 'feature_audit')()) }}
{% endmacro %}
