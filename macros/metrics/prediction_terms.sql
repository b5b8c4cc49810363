{#
    Numbers about a whole prediction, as name → SQL in the log's own direction. They are unnested with its
    contributions, so that the one scan sums them too: a scan of their own would read every map again, and
    aggregates of their own would slow every value down.
#}
{% macro prediction_terms() %}
    {{ return({
        'feature_audit total': 'case when is_scored then direction * total else 0 end',
        'feature_audit margin': 'direction * margin',
        'feature_audit probability': 'direction * margin_probability',
        'feature_audit total_less_probability': 'direction * (total - margin_probability)',
    }) }}
{% endmacro %}
