{# Whether an earlier run left this table, with that column, as a cache. #}
{% macro is_reusable(relation, column='source_file') %}
    {{ return(is_building() and not flags.FULL_REFRESH and has_column(relation, column)) }}
{% endmacro %}

{% macro has_column(relation, column) %}
    {{ return(load_relation(relation) is not none and column in adapter.get_columns_in_relation(relation) | map(attribute='name') | map('lower')) }}
{% endmacro %}


{# Deletes the rows whose `key` the query does not list. #}
{% macro keep_only(relation, key, kept) %}
    {% set unwanted = 'select distinct ' ~ key ~ ' from ' ~ relation
        ~ ' where ' ~ key ~ ' not in (select ' ~ key ~ ' from (' ~ kept ~ ') as kept where ' ~ key ~ ' is not null)' %}
    {% for values in (run_query(unwanted).rows if is_building() or is_operation() else []) | map('first') | batch(1000) %}
        {% do delete_batches(relation, key, values) %}
    {% endfor %}
{% endmacro %}
