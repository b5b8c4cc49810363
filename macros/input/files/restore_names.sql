{#
    DuckDB's readers rename the second of `Age` and `age`, or of two equal names, to `age_1`.
    This gives such columns or fields the name that they have in the file.
#}
{% macro restore_names(source, columns) %}
    {% set lower_names = dict.fromkeys(columns | map(attribute='name') | map('lower')) %}
    {% set suspects = {} %}
    {% for column in columns %}
        {% set stem, _, number = column.name.rpartition('_') %}
        {% if number.isdigit() and stem | lower in lower_names %}
            {% do suspects.update({column.name: stem}) %}
        {% endif %}
    {% endfor %}
    {% if not suspects or source.format not in ['csv', 'parquet'] %}
        {{ return(columns) }}
    {% endif %}

    {% set headers = file_headers(source) %}
    {% set written = dict.fromkeys(headers | sum(start=[])) %}
    {% set restored = [] %}
    {% for column in columns %}
        {% if column.name in suspects and column.name not in written %}
            {% do require_same_order(source, headers, suspects[column.name]) %}
            {% do restored.append(dict(column, name=suspects[column.name])) %}
        {% else %}
            {% do restored.append(column) %}
        {% endif %}
    {% endfor %}
    {{ return(restored) }}
{% endmacro %}


{# The distinct lists of names that the files hold. #}
{% macro file_headers(source) %}
    {% set query %}
        {% if source.format == 'parquet' %}
            select list(name order by column_id) as names
            from parquet_schema({{ file_list(source.files) }})
            group by file_name
        {% else %}
            {% for file in source.files %}
                (select list_transform([*columns(*)], lambda name: coalesce(trim(name), '')) as names
                from read_csv({{ file_list([file]) }}, header = false, hive_partitioning = false, {{ csv_options() }})
                limit 1)
                {{ 'union all' if not loop.last }}
            {% endfor %}
        {% endif %}
    {% endset %}
    {% set headers = [] %}
    {% for names in query_column('select distinct to_json(names)::varchar from (' ~ query ~ ')') %}
        {% do headers.append(fromjson(names)) %}
    {% endfor %}
    {{ return(headers) }}
{% endmacro %}


{# Files are matched by the renamed column, which is only right if all of them rename the same one. #}
{% macro require_same_order(source, headers, name) %}
    {% set orders = {} %}
    {% for header in headers %}
        {% set spellings = [] %}
        {% for written in header if written | lower == name | lower %}
            {% do spellings.append(written) %}
        {% endfor %}
        {% if spellings %}
            {% do orders.update({spellings | join(', '): true}) %}
        {% endif %}
    {% endfor %}
    {% if orders | length > 1 %}
        {% do refuse(
            source.name ~ ' has columns that differ only in letter case, and its files disagree on them: '
            ~ orders | join(' against ') ~ '. Rename one of the columns.'
        ) %}
    {% endif %}
{% endmacro %}
