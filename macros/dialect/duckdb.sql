{# DuckDB's side of interface.sql. #}

{% macro duckdb__text_literal(text) %}{{ return("'" ~ text.replace("'", "''") ~ "'") }}{% endmacro %}

{% macro duckdb__regex_matches(text, pattern) -%}
    regexp_matches({{ text }}, {{ text_literal(pattern) }})
{%- endmacro %}

{% macro duckdb__regex_replace(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ text_literal(pattern) }}, {{ text_literal(replacement) }}, 'g')
{%- endmacro %}

{% macro duckdb__fast_hash(expressions) %}hash({{ expressions | join(', ') }}){% endmacro %}

{% macro duckdb__md5_prefix(text) %}cast('0x' || left(md5({{ text }}), 8) as bigint){% endmacro %}


{% macro duckdb__is_finite(number) %}isfinite({{ number }}){% endmacro %}

{% macro duckdb__utc_type() %}timestamp{% endmacro %}

{% macro duckdb__zoned_to_utc(zoned) %}make_timestamp(epoch_us({{ zoned }})){% endmacro %}

{% macro duckdb__microseconds_to_utc(number) %}make_timestamp(cast({{ number }} as bigint)){% endmacro %}

{% macro duckdb__text_to_utc(text, format) -%}
    {%- set spellings = [] -%}
    {%- for date in ['%Y-%m-%d', '%Y/%m/%d', '%Y.%m.%d', '%d.%m.%Y', '%d %b %Y', '%d %B %Y', '%d-%b-%Y', '%b %d, %Y', '%B %d, %Y'] -%}
        {%- for time in ['', ' %H:%M', ' %H:%M:%S', ' %I:%M %p', ' %I:%M:%S %p'] -%}
            {%- do spellings.append("'" ~ date ~ time ~ "'") -%}
        {%- endfor -%}
    {%- endfor -%}
    {%- set clock = '^\\d{4}[-/]\\d\\d?[-/]\\d\\d?[ T]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?' -%}
    coalesce(
        {% if format is not none -%}
            {{ zoned_to_utc('try_strptime(' ~ text ~ ', ' ~ text_literal(format) ~ ')') }},
        {%- endif %}
        case
            {# A cast to timestamp drops an offset or a PM without a word, so it gets only text that has neither. #}
            when {{ regex_matches(text, '^\\d{4}[-/]\\d\\d?[-/]\\d\\d?$|' ~ clock ~ '(Z| UTC|\\+00(:?00)?)?$') }}
                then try_cast({{ text }} as timestamp)
            when {{ regex_matches(text, clock ~ '( ?[+-][\\d:]+| [A-Za-z]+/\\S+| GMT)$') }}
                then {{ zoned_to_utc('try_cast(' ~ regex_replace(text, ' ([+-])', '\\1') ~ ' as timestamptz)') }}
            when {{ regex_matches(text, '\\d{4}') }}
                then try_strptime({{ text }}, [{{ spellings | join(', ') }}])
        end
    )
{%- endmacro %}

{% macro duckdb__time_literal(text, kind) -%}
    {{ "timestamptz '" ~ text ~ "+00'" if kind == 'zoned' else "timestamp '" ~ text ~ "'" }}
{%- endmacro %}

{% macro duckdb__truncate_time(unit, time) %}cast(date_trunc('{{ unit }}', {{ time }}) as timestamp){% endmacro %}


{% macro duckdb__list_type(item_type) %}{{ item_type }}[]{% endmacro %}

{% macro duckdb__list_of(items, type) %}cast([{{ items | join(', ') }}] as {{ type }}[]){% endmacro %}

{% macro duckdb__list_cast(list, type) %}cast({{ list }} as {{ type }}[]){% endmacro %}

{% macro duckdb__list_length(list) %}len({{ list }}){% endmacro %}

{% macro duckdb__list_item(list, position) %}list_extract({{ list }}, {{ position }}){% endmacro %}

{% macro duckdb__list_position(list, item) %}list_position({{ list }}, {{ item }}){% endmacro %}

{% macro duckdb__list_places(list) %}generate_series(1, len({{ list }})){% endmacro %}

{# The two are mostly in one order, which their hashes show quickly. #}
{% macro duckdb__list_has_all(list, other) -%}
    case when hash(list_slice({{ list }}, 1, len({{ other }}))) = hash({{ other }}) then true else list_has_all({{ list }}, {{ other }}) end
{%- endmacro %}

{% macro duckdb__list_concat(first, second) %}list_concat({{ first }}, {{ second }}){% endmacro %}

{% macro duckdb__list_resize(list, length) %}list_resize({{ list }}, {{ length }}){% endmacro %}

{% macro duckdb__list_sum(list) %}list_sum({{ list }}){% endmacro %}

{% macro duckdb__list_count(list) %}list_count({{ list }}){% endmacro %}

{% macro duckdb__list_max(list) %}list_max({{ list }}){% endmacro %}

{% macro duckdb__list_min(list) %}list_min({{ list }}){% endmacro %}

{% macro duckdb__list_less(first, second) -%}
    list_transform(list_zip({{ first }}, {{ second }}), lambda pair: pair[1] - pair[2])
{%- endmacro %}

{% macro duckdb__list_distinct(list) %}list_distinct({{ list }}){% endmacro %}

{% macro duckdb__list_variety(list) %}list_unique({{ list }}){% endmacro %}

{# Without a repeat, the items' first positions are 1 to n. On a short list that is several times as fast as a hash table. #}
{% macro duckdb__has_repeats(list) -%}
    list_transform([list_transform({{ list }}, lambda unhashed: hash(unhashed))], lambda hashes: case
        when len(hashes) > 250 then list_unique(hashes) < len(hashes)
        else 2 * coalesce(list_sum(list_transform(hashes, lambda hashed: list_position(hashes, hashed))), 0)
            < len(hashes) * (len(hashes) + 1)
    end)[1]
{%- endmacro %}

{% macro duckdb__list_sort(list) %}list_sort({{ list }}){% endmacro %}

{% macro duckdb__list_join(list, separator) %}array_to_string({{ list }}, {{ text_literal(separator) }}){% endmacro %}

{% macro duckdb__list_transform(list, item, expression) -%}
    list_transform({{ list }}, lambda {{ item }}: {{ expression }})
{%- endmacro %}

{% macro duckdb__list_filter(list, item, condition) -%}
    list_filter({{ list }}, lambda {{ item }}: {{ condition }})
{%- endmacro %}

{% macro duckdb__list_entries(names, amounts, type) -%}
    list_transform(list_zip({{ names }}, {{ amounts }}), lambda pair: {'name': pair[1], 'amount': pair[2]})
{%- endmacro %}

{% macro duckdb__record_of(fields) -%}
    struct_pack({% for name, field in fields.items() %}{{ name }} := {{ field[0] }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{# DuckDB expects an unnest to add no rows, so it takes the contributions for few, and this for one. #}
{% macro duckdb__as_lookup(relation) %}(select unnest(list(looked_up), max_depth := 2) from {{ relation }} as looked_up){% endmacro %}

{# Unnesting in the select list is ten times as fast as a lateral join. #}
{% macro duckdb__select_unnested(relation, columns, lists) -%}
    select {{ columns | join(', ') }}{% for item, list in lists.items() %}, unnest({{ list }}) as {{ item }}{% endfor %}
    from {{ relation }}
{%- endmacro %}

{# One integer holds the time and a hash of the number, since the greatest of records is slow to find. #}
{% macro duckdb__latest_differ(number, time) -%}
    {%- set start = '(cast(epoch_us(' ~ time ~ ') + 4611686018427387904 as uhugeint) << 64)' -%}
    xor(max({{ start }} | hash({{ number }})), max({{ start }} | ~hash({{ number }}))) != 18446744073709551615
{%- endmacro %}

{% macro duckdb__same_value(value) %}first({{ value }}){% endmacro %}

{# A filter would cost more than the rows that it skips. #}
{% macro duckdb__least_entries(name, sort_key, count, is_wanted) -%}
    {{ list_entries('min_by(' ~ name ~ ', ' ~ sort_key ~ ', ' ~ count ~ ')', 'min(' ~ sort_key ~ ', ' ~ count ~ ')') }}
{%- endmacro %}

{% macro duckdb__select_entries(relation, columns, list) -%}
    select {{ columns | join(', ') }}, unnest({{ list }}, max_depth := 2)
    from {{ relation }}
{%- endmacro %}


{# The catalog knows a staging view's columns, where `describe` would bind every view beneath it again. #}
{% macro duckdb__describe_columns(relation) %}
    {% set columns = [] %}
    {% set listed = query_rows(
        'select column_name, data_type from duckdb_columns() where (database_name, schema_name, table_name) = ('
        ~ text_literals([relation.database, relation.schema, relation.identifier]) | join(', ') ~ ') and column_name is not null order by column_index'
    ) if is_staging(relation) %}
    {% for row in listed or query_rows('select column_name, column_type from (describe select * from ' ~ relation ~ ')') %}
        {% do columns.append({'name': row[0], 'type': row[1], 'sql': duckdb_quote(row[0])}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# Most long maps have the very keys of a sound one at the log's start. #}
{% macro duckdb__keys_may_repeat(map, column, source) -%}
    cardinality({{ map }}) <= 12 or not coalesce(list_contains((
        select list(distinct hash(keys)) filter (where list_unique(keys) = len(keys))
        from (select map_keys({{ column.sql }}) as keys from {{ source.relation }} limit 16)
    ), hash(map_keys({{ map }}))), false)
{%- endmacro %}

{% macro duckdb__describe_fields(relation, column) %}
    {% set record = column.sql ~ ('[1]' if column.type.endswith(']') else '') %}
    {{ return(describe_columns('(select unnest(' ~ record ~ ') from ' ~ relation ~ ')')) }}
{% endmacro %}

{% macro duckdb__type_kind(type) %}
    {{ return(first_matching_kind(type, [
        ('record_list', 'STRUCT.*\\)\\[\\d*\\]'),
        ('list', '.*\\]'),
        ('map', 'MAP.*'),
        ('record', 'STRUCT.*'),
        ('boolean', 'BOOLEAN'),
        ('integer', 'U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER'),
        ('number', 'FLOAT|DOUBLE|DECIMAL.*'),
        ('date', 'DATE'),
        ('zoned', 'TIMESTAMP.*(ZONE|TZ).*'),
        ('timestamp', 'TIMESTAMP.*'),
    ])) }}
{% endmacro %}

{% macro duckdb__item_type(type) %}
    {{ return(modules.re.sub('(?s)^(.*)\\[\\d*\\]$|^MAP\\(\\w+(?:\\(.*?\\))?, (.*)\\)$', '\\1\\2', type)) }}
{% endmacro %}

{% macro duckdb__text_at_path(column, steps) -%}
    {%- set pointer = '/' ~ steps | map('replace', '~', '~0') | map('replace', '/', '~1') | join('/') -%}
    {%- set json = 'try_cast(' ~ column.sql ~ ' as json)' if type_kind(column.type) == 'text' else 'to_json(' ~ column.sql ~ ')' -%}
    json_extract_string({{ json }}, {{ text_literal(pointer) }})
{%- endmacro %}

{% macro duckdb_quote(name) %}{{ return('"' ~ name.replace('"', '""') ~ '"') }}{% endmacro %}


{# Without its lists of files, which are data. #}
{% macro duckdb__view_definition(view) %}
    {{ return(modules.re.sub("(read_\\w+\\()(\\[|[\\w.]*list_value\\()('([^']|'')*',? ?)*", '\\1', query_column(
        'select sql from duckdb_views() where (database_name, schema_name, view_name) = ('
        ~ text_literals([view.database, view.schema, view.identifier]) | join(', ') ~ ')'
    ) | join)) }}
{% endmacro %}

{% macro duckdb__checksummed_rows() %}{{ return(250000) }}{% endmacro %}

{% macro duckdb__chunk_scale() %}{{ return(1) }}{% endmacro %}

{% macro duckdb__day_first_format() %}%d/%m/%Y %H:%M{% endmacro %}
