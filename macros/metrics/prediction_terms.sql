{#
    Numbers about a whole prediction, as name → SQL in the log's own direction. They are unnested with its
    contributions, so that the one scan sums them too: a scan of their own would read every map again, and
    aggregates of their own would slow every value down.
#}
{% macro prediction_terms() %}
    {% set terms = {} %}
    {% for name, sql in task_scan().terms.items() %}
        {% do terms.update({'feature_audit ' ~ name: sql}) %}
    {% endfor %}
    {{ return(terms) }}
{% endmacro %}


{% macro is_prediction_term(term) %}{{ term }} like 'feature!_audit %' escape '!'{% endmacro %}
