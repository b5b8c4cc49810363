{# Spark's side of interface.sql. What it shares with Trino is in shared.sql. #}

{# Spark substitutes ${name} even inside a literal. #}
{% macro spark__text_literal(text) %}
    {{ return("'" ~ text.replace('\\', '\\\\').replace("'", "\\'").replace('${', '\\u0024{') ~ "'") }}
{% endmacro %}

{% macro spark__regex_matches(text, pattern) %}regexp_like({{ text }}, {{ text_literal(pattern) }}){% endmacro %}

{# xxhash64 skips NULLs, which would make (a, NULL) equal (NULL, a). #}
{% macro spark__fast_hash(expressions) -%}
    xxhash64({% for expression in expressions %}{{ expression }}, isnull({{ expression }}){{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro spark__md5_prefix(text) %}cast(conv(substr(md5({{ text }}), 1, 8), 16, 10) as bigint){% endmacro %}


{# To Spark, NaN is greater than infinity. #}
{% macro spark__is_finite(number) %}(abs({{ number }}) < double('inf')){% endmacro %}

{% macro spark__utc_type() %}timestamp_ntz{% endmacro %}

{% macro spark__zoned_to_utc(zoned) %}{{ microseconds_to_utc('unix_micros(' ~ zoned ~ ')') }}{% endmacro %}

{% macro spark__microseconds_to_utc(number) -%}
    (timestamp_ntz '1970-01-01 00:00:00' + cast({{ number }} as bigint) * interval '0.000001' second)
{%- endmacro %}

{# The one parser that gives NULL in ANSI mode too takes the session's zone, unless the text has its own. #}
{% macro spark__text_to_utc(text, format) -%}
    {%- set has_zone = modules.re.search('[VzOXxZ]', modules.re.sub("'[^']*'", '', format or '')) -%}
    {%- set arguments = text ~ ', ' ~ text_literal(format) if has_zone else text ~ " || ' Z', " ~ text_literal(format ~ ' X') -%}
    coalesce(
        {{ 'null' if format is none else zoned_to_utc('try_to_timestamp(' ~ arguments ~ ')') }},
        case
            when {{ regex_matches(text, iso_time_pattern() ~ '$') }} then try_cast({{ text }} as timestamp_ntz)
            when {{ regex_matches(text, iso_time_pattern()) }} then {{ zoned_to_utc('try_cast(' ~ text ~ ' as timestamp)') }}
        end
    )
{%- endmacro %}

{% macro spark__time_literal(text, kind) -%}
    {{ "timestamp '" ~ text ~ "Z'" if kind == 'zoned' else "timestamp_ntz '" ~ text ~ "'" }}
{%- endmacro %}

{# date_trunc would go through the session's time zone, which has gaps. #}
{% macro spark__truncate_time(unit, time) -%}
    {%- set day = 'cast(' ~ time ~ ' as date)' -%}
    {%- if unit == 'hour' -%}
        (cast({{ day }} as timestamp_ntz) + make_dt_interval(0, hour({{ time }})))
    {%- else -%}
        cast({{ day if unit == 'day' else 'trunc(' ~ day ~ ", '" ~ unit ~ "')" }} as timestamp_ntz)
    {%- endif -%}
{%- endmacro %}


{% macro spark__list_type(item_type) %}array<{{ item_type }}>{% endmacro %}

{% macro spark__list_of(items, type) %}cast(array({{ items | join(', ') }}) as array<{{ type }}>){% endmacro %}

{% macro spark__list_cast(list, type) %}cast({{ list }} as array<{{ type }}>){% endmacro %}

{% macro spark__list_length(list) %}array_size({{ list }}){% endmacro %}

{% macro spark__list_item(list, position) %}try_element_at({{ list }}, {{ position }}){% endmacro %}

{% macro spark__list_concat(first, second) %}concat(coalesce({{ first }}, array()), coalesce({{ second }}, array())){% endmacro %}

{% macro spark__list_resize(list, length) %}slice(concat({{ list }}, array_repeat(null, {{ length }})), 1, {{ length }}){% endmacro %}

{% macro spark__record_of(fields) -%}
    named_struct({% for name, field in fields.items() %}'{{ name }}', {{ field[0] }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# arrays_zip gives NULL, and so no rows, if any list is NULL. #}
{% macro spark__select_unnested(relation, columns, lists) -%}
    select {{ columns | join(', ') }}, items.*
    from {{ relation }}
    lateral view inline(arrays_zip(coalesce({{ lists.values() | join(', array()), coalesce(') }}, array()))) items as {{ lists | join(', ') }}
{%- endmacro %}

{% macro spark__least_entries(name, sort_key, count, is_wanted) -%}
    {%- set rest = sort_key ~ ', ' ~ count ~ ') filter (where ' ~ is_wanted ~ ')' -%}
    {{ list_entries('min_by(' ~ name ~ ', ' ~ rest, 'min_by(' ~ sort_key ~ ', ' ~ rest) }}
{%- endmacro %}

{# Beside an aggregate that keeps an object, as this empty list is, Spark hashes the groups. Else it sorts every contribution. #}
{% macro spark__same_value(value) %}case when size(collect_list(null)) = 0 then any_value({{ value }}) end{% endmacro %}

{# By default, any_value() may pick a NULL although the group has a list. #}
{% macro spark__any_list(list) %}any_value({{ list }}, true){% endmacro %}

{% macro spark__least_texts(text, count) %}min_by({{ text }}, {{ text }}, {{ count }}) filter (where {{ text }} is not null){% endmacro %}

{% macro spark__select_entries(relation, columns, list) -%}
    select {{ columns | join(', ') }}, inline({{ list }})
    from {{ relation }}
{%- endmacro %}


{# The catalog knows a staging view's columns, where describing a query would resolve every view beneath it again. #}
{% macro spark__describe_columns(relation) %}
    {% set columns = [] %}
    {% for row in query_rows(('describe ' if is_staging(relation) else 'describe query select * from ') ~ relation) %}
        {% do columns.append({'name': row[0], 'type': row[1], 'sql': '`' ~ row[0].replace('`', '``') ~ '`'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# A view has no provider, and a column of the table's own hides the metadata. #}
{% macro spark__file_of_row(table) %}
    {% set details = query_rows('describe extended ' ~ table) %}
    {{ return({'path': '_metadata.file_path', 'version': '_metadata.file_modification_time'}
        if details | selectattr(0, '==', 'Provider') | map(attribute=1) | join | lower in ['parquet', 'orc']
        and '_metadata' not in details | map('first') | map('lower') else none) }}
{% endmacro %}

{% macro spark__describe_fields(relation, column) %}
    {% set fields = 'inline(' ~ column.sql ~ ')' if column.type.startswith('array') else column.sql ~ '.*' %}
    {{ return(describe_columns('(select ' ~ fields ~ ' from ' ~ relation ~ ')')) }}
{% endmacro %}

{% macro spark__type_kind(type) %}
    {{ return(first_matching_kind(type, [
        ('record_list', 'array<struct.*'),
        ('list', 'array.*'),
        ('map', 'map.*'),
        ('record', 'struct.*'),
        ('boolean', 'boolean'),
        ('integer', '(tiny|small|big)?int'),
        ('number', 'float|double|decimal.*'),
        ('date', 'date'),
        ('timestamp', 'timestamp_ntz'),
        ('zoned', 'timestamp.*'),
    ])) }}
{% endmacro %}

{# from_json puts quotes around NaN and Infinity. #}
{% macro spark__select_text_entries(relation, column) %}
    select
        *,
        map_keys({{ column }}_map) as {{ column }}_names,
        transform(map_values({{ column }}_map), item -> trim(both '"' from item)) as {{ column }}_items
    from (
        select *, from_json({{ column }}_json, 'map<string, string>') as {{ column }}_map
        from ({{ select_as_json(relation, column) }}) as converted
    ) as parsed
{% endmacro %}


{% macro spark__view_definition(view) %}{{ return(spark_table_detail(view, 'View Text')) }}{% endmacro %}

{# Plain tables have no DELETE, but their partitions can be dropped. #}
{% macro spark__batch_storage(key) %}{{ return({'partition_by': [key]}) }}{% endmacro %}

{% macro spark__create_batched_table(relation, key, query) -%}
    create table {{ relation }} {{ file_format_clause() }} partitioned by ({{ key }}) as {{ query }}
{%- endmacro %}

{# Delta, Iceberg and Hudi are the other way round. dbt knows a table's format only for relations that it listed. #}
{% macro spark__delete_batches(relation, key, values) %}
    {% if spark_table_detail(relation, 'Provider') | lower in ['delta', 'iceberg', 'hudi'] %}
        {% do default__delete_batches(relation, key, values) %}
    {% else %}
        {% do run_query(
            'alter table ' ~ relation ~ ' drop if exists partition (' ~ key ~ ' = ' ~ text_literals(values) | join('), partition (' ~ key ~ ' = ') ~ ')'
        ) %}
    {% endif %}
{% endmacro %}

{% macro spark_table_detail(relation, name) %}
    {{ return(query_rows('describe extended ' ~ relation) | selectattr(0, '==', name) | map(attribute=1) | join) }}
{% endmacro %}

{% macro spark__day_first_format() %}dd/MM/yyyy HH:mm{% endmacro %}
