{# Text and records are read as JSON, into the maps and lists that the first row has. What does not fit is NULL. #}
{% macro duckdb__as_collection(source, column) %}
    {% set kind, text = type_kind(column.type), to_text(column.sql) %}
    {% if kind not in ['text', 'record', 'record_list'] and 'STRUCT' not in column.type %}
        {{ return(default__as_collection(source, column)) }}
    {% endif %}
    {% set json = 'to_json(' ~ column.sql ~ ')' if kind != 'text'
        else 'coalesce(try_cast(' ~ text ~ ' as json), try_cast(' ~ duckdb_python_as_json(text) ~ ' as json))' %}
    {% set types = {'OBJECT': 'map(varchar, %s)', 'ARRAY': '%s[]'} %}
    {% for outer, inner in query_rows(
        "select json_type(json), json_type(coalesce(json_extract(json, '$.*')[1], json_extract(json, '$[0]'))) from (select "
        ~ json ~ ' as json from ' ~ sample_of(source) ~ ') where json is not null limit 1'
    ) if outer in types %}
        {% set type = types[outer] % (types.get(inner, '%s') % 'double') %}
        {{ return(default__as_collection(
            source, dict(column, type=type | upper, sql='try(cast(' ~ json ~ ' as ' ~ type ~ '))', is_parsed=true)
        )) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}
