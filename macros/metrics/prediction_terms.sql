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


{% macro term_names() %}
    {% set names, classes = list_of(text_literals(prediction_terms()), dbt.type_string()), task_scan().class_terms %}
    {{ return(list_concat(names, list_transform(classes[0], 'item', "'" ~ class_term() ~ "' || item")) if classes else names) }}
{% endmacro %}


{% macro term_amounts() %}
    {% set amounts, classes = list_of(prediction_terms().values() | list, 'double'), task_scan().class_terms %}
    {{ return(list_concat(amounts, classes[1]) if classes else amounts) }}
{% endmacro %}


{# A class's name follows it. #}
{% macro class_term() %}feature_audit class {% endmacro %}


{% macro is_prediction_term(term) %}{{ term }} like 'feature!_audit %' escape '!'{% endmacro %}
