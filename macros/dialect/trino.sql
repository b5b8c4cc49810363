{#
    Trino's side of interface.sql. What it shares with Spark is in shared.sql. Being nearest to standard SQL, it is also
    the default, so that a project on any other adapter still parses.
#}

{% macro default__text_literal(text) %}
    {% set quoted = "'" ~ text.replace("'", "''") ~ "'" %}
    {# dbt-trino splits statements with a parser to which a backslash escapes a quote. #}
    {{ return('U&' ~ quoted.replace('\\', '\\005C') if "\\'" in quoted else quoted) }}
{% endmacro %}

{% macro default__regex_matches(text, pattern) %}regexp_like({{ text }}, {{ text_literal(pattern) }}){% endmacro %}

{% macro default__fast_hash(expressions) -%}
    from_big_endian_64(xxhash64(to_utf8(concat_ws(chr(31)
        {%- for expression in expressions %}, coalesce(cast({{ expression }} as varchar), chr(30)){% endfor -%}
    ))))
{%- endmacro %}

{% macro trino__list_hash(list) %}{{ fast_hash(['array_join(' ~ list ~ ', chr(31), chr(30))']) }}{% endmacro %}

{% macro default__md5_prefix(text) %}from_base(substr(to_hex(md5(to_utf8({{ text }}))), 1, 8), 16){% endmacro %}


{% macro default__is_finite(number) %}is_finite({{ number }}){% endmacro %}

{% macro trino__is_nan(number) %}is_nan({{ number }}){% endmacro %}

{% macro default__utc_type() %}timestamp(6){% endmacro %}

{% macro trino__utc_type() %}timestamp({{ hive_precision() or 6 }}){% endmacro %}

{# The one precision that a Hive catalog allows, or none for any other catalog. #}
{% macro hive_precision() %}{{ return(asked_once('precision', precision_of_catalog, model.get('database') or target.database)) }}{% endmacro %}

{% macro precision_of_catalog(catalog) %}
    {% set found = query_rows('show session like ' ~ text_literal(catalog | lower ~ '.timestamp_precision')) %}
    {{ return({'MILLISECONDS': 3, 'MICROSECONDS': 6, 'NANOSECONDS': 9}[found[0][1] | upper] if found else none) }}
{% endmacro %}

{# A cast alone would round the last instant of a day into the next. #}
{% macro trino__plain_to_utc(time) -%}
    {%- set type = utc_type() -%}
    cast({{ "date_trunc('millisecond', cast(" ~ time ~ ' as timestamp(9)))' if type == 'timestamp(3)' else time }} as {{ type }})
{%- endmacro %}

{% macro default__zoned_to_utc(zoned) %}{{ plain_to_utc('at_timezone(' ~ zoned ~ ", 'UTC')") }}{% endmacro %}

{% macro default__microseconds_to_utc(number) -%}
    {{ zoned_to_utc('from_unixtime_nanos(cast(' ~ number ~ ' as bigint) * 1000)') }}
{%- endmacro %}

{% macro default__text_to_utc(text, format) -%}
    {%- set spaced = regex_replace(regex_replace(text, '^(.{10})T', '\\1 '), '(\\d)Z$', '\\1 UTC') -%}
    coalesce(
        {{ 'null' if format is none else plain_to_utc('try(date_parse(' ~ text ~ ', ' ~ text_literal(format) ~ '))') }},
        case
            when {{ regex_matches(text, iso_time_pattern() ~ '$') }} then {{ plain_to_utc('try_cast(' ~ spaced ~ ' as timestamp(6))') }}
            when {{ regex_matches(text, iso_time_pattern()) }}
                then {{ zoned_to_utc('try_cast(' ~ spaced ~ ' as timestamp(6) with time zone)') }}
        end
    )
{%- endmacro %}

{% macro default__time_literal(text, kind) %}timestamp '{{ text }}{{ " UTC" if kind == "zoned" }}'{% endmacro %}

{% macro default__truncate_time(unit, time) %}date_trunc('{{ unit }}', {{ time }}){% endmacro %}


{% macro default__list_type(item_type) %}array({{ item_type }}){% endmacro %}

{# An array constructor takes at most 254 items. #}
{% macro default__list_of(items, type) -%}
    cast({% for part in items | batch(250) %}{{ ' || ' if not loop.first }}array[{{ part | join(', ') }}]{% else %}array[]{% endfor %} as array({{ type }}))
{%- endmacro %}

{% macro default__list_cast(list, type) %}cast({{ list }} as array({{ type }})){% endmacro %}

{% macro default__list_item(list, position) %}element_at({{ list }}, {{ position }}){% endmacro %}

{% macro default__list_concat(first, second) %}concat(coalesce({{ first }}, array[]), coalesce({{ second }}, array[])){% endmacro %}

{% macro default__list_resize(list, length) -%}
    zip_with(slice({{ list }}, 1, {{ length }}), {{ list_of(['0'] * length, 'integer') }}, (kept, padding) -> kept)
{%- endmacro %}

{% macro default__record_of(fields) -%}
    cast(row({{ fields.values() | map(attribute=0) | join(', ') }}) as row(
        {%- for name, field in fields.items() %}{{ name }} {{ field[1] }}{{ ', ' if not loop.last }}{% endfor -%}
    ))
{%- endmacro %}

{% macro default__select_unnested(relation, columns, lists) -%}
    select {{ columns | join(', ') }}, items.*
    from {{ relation }}
    cross join unnest({{ lists.values() | join(', ') }}) as items ({{ lists | join(', ') }})
{%- endmacro %}

{% macro default__least_entries(name, sort_key, count, is_wanted) -%}
    {%- set rest = sort_key ~ ', ' ~ count ~ ') filter (where ' ~ is_wanted ~ ')' -%}
    {{ list_entries('min_by(' ~ name ~ ', ' ~ rest, 'min(' ~ rest) }}
{%- endmacro %}

{% macro default__select_entries(relation, columns, list) -%}
    select {{ columns | join(', ') }}, items.name, items.amount
    from {{ relation }}
    cross join unnest({{ list }}) as items (name, amount)
{%- endmacro %}


{% macro default__describe_columns(relation) %}
    {% set columns = [] %}
    {% for row in query_rows('describe ' ~ relation) %}
        {% do columns.append({'name': row[0], 'type': row[1], 'sql': '"' ~ row[0].replace('"', '""') ~ '"'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# Iceberg never overwrites a file, and would ask the storage for each one's time. #}
{% macro trino__file_of_row(table) %}
    {% set connector = query_column(
        'select connector_name from system.metadata.catalogs where catalog_name = ' ~ text_literal(name_parts(table)[0])
    ) | join %}
    {% set version = {'hive': '"$file_modified_time"', 'iceberg': "''"}.get(connector) %}
    {{ return({'path': '"$path"', 'version': version} if version and reads_only_itself(table) else none) }}
{% endmacro %}

{# False for a view, materialized or not, and for a table that its catalog redirects to another. #}
{% macro reads_only_itself(table) %}
    {% set catalog, schema, name = name_parts(table) %}
    {% set inputs = fromjson(query_column('explain (type io) select 1 from ' ~ table)[0]).inputTableColumnInfos %}
    {{ return(
        inputs | map(attribute='table') | list == [{'catalog': catalog, 'schemaTable': {'schema': schema, 'table': name}}]
        and not query_rows(
            'select 1 from system.metadata.materialized_views where catalog_name = ' ~ text_literal(catalog)
            ~ ' and schema_name = ' ~ text_literal(schema) ~ ' and name = ' ~ text_literal(name)
        )
    ) }}
{% endmacro %}

{# The catalog, schema and name of a relation, of which a user may leave out the first two. #}
{% macro name_parts(relation) %}
    {% set parts = [] %}
    {% for quoted, bare in modules.re.findall('"([^"]+)"|([^."`]+)', relation | string | lower) %}
        {% do parts.append(quoted or bare) %}
    {% endfor %}
    {{ return([target.database | lower, target.schema | lower][:3 - parts | length] + parts) }}
{% endmacro %}

{% macro default__describe_fields(relation, column) %}
    {% set inside = modules.re.match('(?s)(?:array\\()?row\\((.*?)\\)?\\)$' if column.type.startswith('array') else '(?s)row\\((.*)\\)$', column.type) %}
    {% set fields = [] %}
    {% for name, type in modules.re.findall('("(?:[^"]|"")*"|[^\\s,]+) (\\w+(?:\\([^)]*\\))?)[^,]*(?:, |$)', inside.group(1)) %}
        {% set name = name[1:-1].replace('""', '"') if name.startswith('"') else name %}
        {% do fields.append({'name': name, 'type': type, 'sql': '"' ~ name.replace('"', '""') ~ '"'}) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}

{% macro default__type_kind(type) %}
    {{ return(first_matching_kind(type, [
        ('record_list', 'array\\(row.*'),
        ('list', 'array.*'),
        ('map', 'map.*'),
        ('record', 'row.*'),
        ('boolean', 'boolean'),
        ('integer', '(tiny|small|big)int|integer'),
        ('number', 'real|double|decimal.*'),
        ('date', 'date'),
        ('zoned', 'timestamp.* with time zone'),
        ('timestamp', 'timestamp.*'),
    ])) }}
{% endmacro %}

{# Trino's JSON parser refuses NaN and drops a repeated key without a word, so the entries are matched one by one. #}
{% macro default__select_text_entries(relation, column) %}
    {%- set entry = text_literal(json_entry_pattern()) -%}
    select
        *,
        case when regexp_like(regexp_replace({{ column }}_json, {{ entry }}, ''), '^\{\s*\}\s*$') then transform(
            regexp_extract_all({{ column }}_json, {{ entry }}, 1),
            name -> case when strpos(name, chr(92)) = 0 then name else coalesce(json_extract_scalar('"' || name || '"', '$'), name) end
        ) end as {{ column }}_names,
        zip_with(
            regexp_extract_all({{ column }}_json, {{ entry }}, 2),
            regexp_extract_all({{ column }}_json, {{ entry }}, 3),
            (quoted, bare) -> coalesce(quoted, bare)
        ) as {{ column }}_items
    from ({{ select_as_json(relation, column) }}) as converted
{% endmacro %}


{% macro default__view_definition(view) %}{{ return(query_column('show create view ' ~ view) | join) }}{% endmacro %}

{# A plain Hive table has no DELETE, and a statement writes at most 100 partitions. These tables are small, so they are copied. #}
{% macro trino__delete_batches(relation, key, values) %}
    {% if hive_precision() %}
        {% do replace_table(relation, key, 'select * from ' ~ relation ~ ' where ' ~ key ~ ' not in (' ~ text_literals(values) | join(', ') ~ ')') %}
    {% else %}
        {% do default__delete_batches(relation, key, values) %}
    {% endif %}
{% endmacro %}

{% macro default__day_first_format() %}%d/%m/%Y %H:%i{% endmacro %}
