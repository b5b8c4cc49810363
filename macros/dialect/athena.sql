{# Where Athena differs from trino.sql. Its tables are Hive tables, as dbt-athena makes them by default. #}

{% macro athena__list_hash(list) %}{{ trino__list_hash(list) }}{% endmacro %}

{% macro athena__is_nan(number) %}{{ trino__is_nan(number) }}{% endmacro %}

{# Athena has refused any_value() as not registered. This is its older name in Trino, which dbt-athena uses too. #}
{% macro athena__same_value(value) %}arbitrary({{ value }}){% endmacro %}

{% macro athena__any_list(list) %}arbitrary({{ list }}){% endmacro %}

{# Neither a Hive table nor a view can have microseconds. #}
{% macro athena__utc_type() %}timestamp(3){% endmacro %}

{% macro athena__plain_to_utc(time) %}{{ trino__plain_to_utc(time) }}{% endmacro %}

{# DESCRIBE is Hive's statement here, and spells types as Hive does. #}
{% macro athena__describe_columns(relation) %}
    {% set catalog, schema, table = name_parts(relation) %}
    {% set columns = [] %}
    {% for name, type in query_rows(
        'select column_name, data_type from ' ~ adapter.quote(catalog) ~ '.information_schema.columns where table_schema = '
        ~ text_literal(schema) ~ ' and table_name = ' ~ text_literal(table) ~ ' order by ordinal_position'
    ) %}
        {% do columns.append({'name': name, 'type': type, 'sql': '"' ~ name.replace('"', '""') ~ '"'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# A Hive table has no DELETE and no RENAME, so each batch is a partition, which the adapter removes through Glue and S3. #}
{% macro athena__batch_storage(key) %}{{ return({'partitioned_by': [key]}) }}{% endmacro %}

{# An INSERT writes at most 100 partitions. The adapter splits its own, so a scan stays one of those. #}
{% macro athena__chunk_scale() %}{{ return(10 ** 12) }}{% endmacro %}

{% macro athena__create_batched_table(relation, key, query) -%}
    {%- do refuse(
        'Athena cannot rename a table, which copying history for `dbt clone` or --defer takes. Build the audit in this schema without them.'
    ) if is_running() -%}
    create table {{ relation }} with (format = 'parquet', partitioned_by = array['{{ key }}']) as {{ query }}
{%- endmacro %}

{% macro athena__delete_batches(relation, key, values) %}
    {% if adapter.get_glue_table_type(relation).value == 'iceberg_table' %}
        {% do default__delete_batches(relation, key, values) %}
    {% else %}
        {# Glue takes a condition of up to 2,048 characters. #}
        {% for part in values | batch(40) %}
            {% do adapter.clean_up_partitions(relation, key ~ ' in (' ~ text_literals(part) | join(', ') ~ ')') %}
        {% endfor %}
    {% endif %}
{% endmacro %}
