{# Where a file's lines differ in their number of cells, DuckDB reads it as one column, named by the whole header. #}
{% macro require_split_headers(source) %}
    {% set known = roles() + setting('columns').values() | select | map('lower') | list %}
    {% for separator in [',', ';', '\t', '|'] %}
        {% for column in source.columns if separator in column.name %}
            {% set cells = column.name.lower().replace('"', '').split(separator) %}
            {% if cells | select('in', known) | list %}
                {% set file = query_column(
                    'select ' ~ source.file ~ ' from ' ~ source.relation ~ ' where ' ~ column.sql ~ ' is not null limit 1'
                ) | first %}
                {% do refuse(
                    (file or source.name) ~ ' has a line with more or fewer cells than its header' ~ ragged_line(file, separator)
                    ~ '. Correct or remove that line. It may have been cut short.'
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro ragged_line(file, separator) %}
    {% if not file %}
        {{ return('') }}
    {% endif %}
    {% do run_query(
        'select max(columns(*)) from read_csv(' ~ file_list([file]) ~ ', header = true, all_varchar = true, delim = '
        ~ text_literal(separator) ~ ', store_rejects = true, rejects_limit = 1)'
    ) %}
    {% set lines = query_rows('select line, left(csv_line, 100) from reject_errors limit 1') %}
    {{ return(' (line ' ~ lines[0][0] ~ ': ' ~ lines[0][1] | trim ~ ')' if lines else '') }}
{% endmacro %}
