{#
    DuckDB's readers rename the second of `Age` and `age`, or of two equal names, to `age_1`.
    This gives such columns or fields the name that they have in the files.
#}
{% macro restore_names(files, columns) %}
    {% set lower_names = dict.fromkeys(columns | map(attribute='name') | map('lower')) %}
    {% set stems = {} %}
    {% for column in columns if files.layouts %}
        {% set stem, _, number = column.name.rpartition('_') %}
        {% do stems.update({column.name: stem}) if number.isdigit() and stem | lower in lower_names %}
    {% endfor %}

    {% set headers = written_names(files.layouts, files.format) if stems else [] %}
    {% set written = dict.fromkeys(headers | sum(start=[])) %}
    {% set restored = [] %}
    {% for column in columns %}
        {% set was_renamed = column.name in stems and column.name not in written %}
        {% do require_same_order(files, headers, stems[column.name]) if was_renamed and files.format != 'json' %}
        {% do restored.append(dict(column, name=stems[column.name]) if was_renamed else column) %}
    {% endfor %}
    {{ return(restored) }}
{% endmacro %}


{# Files are matched by the renamed column, which is only right if all of them rename the same one. #}
{% macro require_same_order(files, headers, name) %}
    {% set orders = [] %}
    {% for header in headers %}
        {% do orders.append(modules.re.findall('(?im)^' ~ modules.re.escape(name) ~ '$', header | join('\n')) | join(', ')) %}
    {% endfor %}
    {% set orders = orders | select | unique(case_sensitive=true) | list %}
    {% if orders | length > 1 %}
        {% do refuse(
            files.name ~ ' has columns that differ only in letter case, and its files disagree on them: '
            ~ orders | join(' against ') ~ '. Rename one of the columns.'
        ) %}
    {% endif %}
{% endmacro %}
