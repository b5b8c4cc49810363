{#
    Postgres's side of interface.sql, for version 14 and later. It creates no type and no function. So a record is JSON
    text, a list inside a list is the text of that list, and a lambda is a subquery over unnest().
#}

{% macro postgres__text_literal(text) %}
    {{ return(('E' if '\\' in text else '') ~ "'" ~ text.replace('\\', '\\\\').replace("'", "''") ~ "'") }}
{% endmacro %}

{# A column keeps its collation, so every order and minimum after this is the same as on other engines. #}
{% macro postgres__to_text(expression) %}(cast({{ expression }} as text) collate "C"){% endmacro %}

{% macro postgres__lower_case(text) %}(lower(({{ text }}) collate "default") collate "C"){% endmacro %}

{% macro postgres__text_end(text, length) %}right({{ text }}, {{ length }}){% endmacro %}

{% macro postgres__split_at_commas(text) %}string_to_array({{ text }}, ','){% endmacro %}

{% macro postgres__regex_matches(text, pattern) %}(({{ text }}) ~ {{ text_literal(pattern) }}){% endmacro %}

{% macro postgres__regex_replace(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ text_literal(pattern) }}, {{ text_literal(replacement) }}, 'g')
{%- endmacro %}

{% macro postgres__fast_hash(expressions) %}hashtextextended({{ to_text('row(' ~ expressions | join(', ') ~ ')') }}, 0){% endmacro %}

{% macro postgres__md5_prefix(text) -%}
    cast(cast(cast('x' || left(md5({{ text }}), 8) as bit(32)) as bigint) as double precision)
{%- endmacro %}


{% macro postgres__double_type() %}double precision{% endmacro %}

{# A cast to real raises beyond its range. #}
{% macro postgres__to_single(number) -%}
    cast(case when abs({{ number }}) < 1e-44 then 0 else {{ clip(number, '-3e38', '3e38') }} end as real)
{%- endmacro %}

{# There is no cast that gives NULL, so a pattern lets through only what is sure to be read. A count in it would be slow. #}
{% macro postgres__try_cast(expression, type) -%}
    {%- if type == 'double' -%}
        cast(substring(left(cast({{ expression }} as text), 200) from {{ text_literal(
            '(?i)^\\s*[-+]?(?:(?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?0*\\d\\d?)?'
            ~ '|[1-9](?:\\.\\d*)?e[-+]?(?:[12]\\d\\d|30[0-7])|nan|inf|infinity)\\s*$'
        ) }}) as double precision)
    {%- elif type == utc_type() -%}
        cast(substring(left({{ expression }}, 60) from {{ text_literal('^' ~ postgres_valid_time() ~ '$') }}) as timestamp)
    {%- else -%}
        {#- A double becomes a decimal with 15 digits only. -#}
        case
            when abs({{ expression }}) < 9e18 then cast(cast({{ expression }} as bigint) as {{ type }})
            when abs({{ expression }}) < 1e38 then cast({{ expression }} as {{ type }})
        end
    {%- endif -%}
{%- endmacro %}

{% macro postgres__rounded(number, decimals) -%}
    cast(round(cast({{ number }} as numeric), {{ decimals }}) as double precision)
{%- endmacro %}

{# Postgres raises where a result rounds to 0, and so would a square of this one. #}
{% macro postgres__exponential(number) -%}
    case when {{ number }} < -350 then 0 when {{ number }} > 700 then 1e304 else exp({{ to_double(number) }}) end
{%- endmacro %}

{# To Postgres, NaN equals itself and is greater than infinity. #}
{% macro postgres__is_finite(number) %}(abs({{ number }}) < double precision 'Infinity'){% endmacro %}

{% macro postgres__is_nan(number) %}({{ number }} = double precision 'NaN'){% endmacro %}

{% macro postgres__utc_type() %}timestamp{% endmacro %}

{% macro postgres__zoned_to_utc(zoned) %}({{ zoned }} at time zone 'UTC'){% endmacro %}

{% macro postgres__microseconds_to_utc(number) %}(timestamp '1970-01-01' + ({{ number }}) * interval '1 microsecond'){% endmacro %}

{% macro postgres__text_to_utc(text, format) -%}
    {%- set zoned = '^' ~ postgres_valid_time() ~ '(?<=:[\\d.]+) ?(?:Z|UTC|GMT|[-+](?:0\\d|1[0-4])(?::?[0-5]\\d)?)$' -%}
    coalesce(
        {{ 'null' if format is none else try_cast(postgres_in_iso_order(text, format), utc_type()) }},
        {{ try_cast(text, utc_type()) }},
        {{ zoned_to_utc('cast(substring(left(' ~ text ~ ', 60) from ' ~ text_literal(zoned) ~ ') as timestamptz)') }}
    )
{%- endmacro %}

{# An ISO date that the calendar has, perhaps with a time. #}
{% macro postgres_valid_time() %}
    {% set days = '(?:0[1-9]|1[0-2])-(?:0[1-9]|1\\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31' %}
    {% set leap_years = '[1-9]\\d(?:0[48]|[2468][048]|[13579][26])|(?:[2468][048]|[13579][26])00' %}
    {% set clock = '(?:[01]?\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d+)?)?' %}
    {{ return('(?:[1-9]\\d{3}-(?:' ~ days ~ ')|(?:' ~ leap_years ~ ')-02-29)(?:[ T]' ~ clock ~ ')?') }}
{% endmacro %}

{# to_timestamp() raises on bad text, so the parts that its pattern names are put in order here. #}
{% macro postgres_in_iso_order(text, format) %}
    {% set parts = {'YYYY': '(\\d{4})', 'MM': '(\\d\\d?)', 'DD': '(\\d\\d?)', 'HH24': '(\\d\\d?)', 'MI': '(\\d\\d)', 'SS': '(\\d\\d(?:\\.\\d+)?)'} %}
    {% set pattern, groups = [], {} %}
    {% for token in modules.re.findall(parts | join('|') ~ '|.', format) %}
        {% do refuse_setting('timestamp_format', 'made of ' ~ parts | join(', ') ~ ' and punctuation on Postgres')
            if token in groups or (token not in parts and token.isalnum() and token != 'T') %}
        {% do groups.update({token: '\\' ~ (groups | length + 1)}) if token in parts %}
        {% do pattern.append(parts.get(token, modules.re.escape(token))) %}
    {% endfor %}
    {% set iso = '{YYYY}-{MM}-{DD} {HH24}:{MI}:{SS}'.format(**dict(dict.fromkeys(parts, '00'), **groups)) %}
    {{ return(regex_replace(regex_replace(text, '^' ~ pattern | join ~ '$', iso), '-(\\d)(?=[- ])', '-0\\1')) }}
{% endmacro %}

{% macro postgres__time_literal(text, kind) -%}
    {{ "timestamptz '" ~ text ~ "+00'" if kind == 'zoned' else "timestamp '" ~ text ~ "'" }}
{%- endmacro %}


{% macro postgres_type(type) %}{{ return(double_type() if type == 'double' else (type or 'text') | lower) }}{% endmacro %}

{% macro postgres_array(expression, type) -%}
    (cast({{ expression }} as {{ postgres_type(type) }}[]){{ ' collate "C"' if type | lower == 'text' }})
{%- endmacro %}

{# `array(select <selected> from <rows>(<argument>) <rest>)`, but NULL for a NULL argument, which is worked out once. #}
{% macro postgres_listed(selected, argument, rest, rows='unnest') -%}
    {%- if modules.re.match('[\\w."]+$', argument) -%}
        case when {{ argument }} is not null then array(select {{ selected }} from {{ rows }}({{ argument }}) {{ rest }}) end
    {%- else -%}
        (select {{ postgres_listed(selected, 'bound.argument', rest, rows) }} from (select {{ argument }} as argument offset 0) as bound)
    {%- endif -%}
{%- endmacro %}

{% macro postgres__list_type(item_type) %}text{% endmacro %}

{% macro postgres__list_of(items, type) %}{{ postgres_array('array[' ~ items | join(', ') ~ ']', type) }}{% endmacro %}

{# A slice counts from 1, wherever the log's own array starts. #}
{% macro postgres__list_cast(list, type) %}({{ postgres_array(list, type) }}[:]){% endmacro %}

{% macro postgres__list_item(list, position) %}({{ list }})[{{ position }}]{% endmacro %}

{% macro postgres__list_position(list, item) %}array_position({{ list }}, {{ item }}){% endmacro %}

{% macro postgres__list_places(list) %}array(select generate_series(1, cardinality({{ list }}))){% endmacro %}

{% macro postgres__list_has_all(list, other) %}({{ list }} @> {{ other }}){% endmacro %}

{% macro postgres__list_concat(first, second) %}coalesce(array_cat({{ first }}, {{ second }}), '{}'){% endmacro %}

{% macro postgres__list_resize(list, length) %}array(select ({{ list }})[kept] from generate_series(1, {{ length }}) as kept){% endmacro %}

{% macro postgres__list_sum(list) %}(select sum(term) from unnest({{ list }}) as term){% endmacro %}

{% macro postgres__list_count(list) %}cardinality(array_remove({{ list }}, null)){% endmacro %}

{% macro postgres__list_max(list) %}(select max(term) from unnest({{ list }}) as term){% endmacro %}

{% macro postgres__list_min(list) %}(select min(term) from unnest({{ list }}) as term){% endmacro %}

{% macro postgres__list_less(first, second) -%}
    nullif(array(select whole - taken from unnest({{ first }}, {{ second }}) as pairs (whole, taken)), '{}')
{%- endmacro %}

{% macro postgres__list_distinct(list) -%}
    {{ postgres_listed('once', list, 'with ordinality as items (once, place) group by once order by min(place)') }}
{%- endmacro %}

{% macro postgres__has_repeats(list) %}(select count(distinct term) < count(*) from unnest({{ list }}) as term){% endmacro %}

{% macro postgres__list_sort(list) %}{{ postgres_listed('sorted', list, 'as sorted order by 1') }}{% endmacro %}

{% macro postgres__list_join(list, separator) %}array_to_string({{ list }}, {{ text_literal(separator) }}){% endmacro %}

{% macro postgres__list_transform(list, item, expression) %}{{ postgres_listed(expression, list, 'as ' ~ item) }}{% endmacro %}

{% macro postgres__list_filter(list, item, condition) -%}
    {{ postgres_listed(item, list, 'as ' ~ item ~ ' where ' ~ condition) }}
{%- endmacro %}

{% macro postgres__as_item(list) %}{{ to_text(list) }}{% endmacro %}

{# A list of numbers may also come as JSON. #}
{% macro postgres__inner_list(item, type) -%}
    {{ postgres_array('translate(' ~ item ~ ", '[]', '{}')" if type == 'double' else item, type) }}
{%- endmacro %}

{% macro postgres__list_flatten(lists, type) -%}
    {{ postgres_listed('unnest(' ~ postgres_array('part', type) ~ ')', lists, 'as part') }}
{%- endmacro %}

{% macro postgres_json_items(selected, json, kind) -%}
    {{ postgres_listed(
        selected, 'jsonb_path_query_first(cast(' ~ json ~ ' as jsonb), ' ~ text_literal('strict $ ? (@.type() == "' ~ kind ~ '")') ~ ')',
        'as entries', 'jsonb_each_text' if kind == 'object' else 'jsonb_array_elements_text'
    ) }}
{%- endmacro %}

{% macro postgres__map_keys(map) %}{{ postgres_json_items('entries.key', map, 'object') }}{% endmacro %}

{% macro postgres__map_values(map) %}{{ postgres_json_items('entries.value', map, 'object') }}{% endmacro %}

{% macro postgres__list_entries(names, amounts, type) -%}
    array(
        select {{ record_of({'name': ['pairs.name', 'text'], 'amount': ['pairs.amount', type]}) }}
        from unnest({{ names }}, {{ amounts }}) as pairs (name, amount)
    )
{%- endmacro %}

{% macro postgres__record_of(fields) -%}
    (cast(json_build_object(
        {%- for name, (value, type) in fields.items() %}'{{ name }}', cast({{ value }} as {{ postgres_type(type) }}){{ ', ' if not loop.last }}{% endfor -%}
    ) as text) collate "C")
{%- endmacro %}

{% macro postgres__field(path, type) -%}
    {%- set record, _, name = path.rpartition('.') -%}
    {%- set text = '(cast(' ~ record ~ " as json) ->> '" ~ name ~ "')" -%}
    {{ to_text(text) if postgres_type(type) == 'text' else 'cast(' ~ text ~ ' as ' ~ postgres_type(type) ~ ')' }}
{%- endmacro %}

{% macro postgres__select_unnested(relation, columns, lists) -%}
    select {{ columns | join(', ') }}{% for item, list in lists.items() %}, unnest({{ list }}) as {{ item }}{% endfor %}
    from {{ computed_once(relation) }}
{%- endmacro %}

{# An aggregate with an order of its own would make Postgres sort all contributions, in place of hashing them. #}
{% macro postgres__least_entries(name, sort_key, count, is_wanted) -%}
    {%- set wanted = ') filter (where ' ~ is_wanted ~ ' and ' ~ sort_key ~ ' is not null)' -%}
    array(
        select {{ record_of({'name': ['pairs.name', 'text'], 'amount': ['pairs.amount', 'double']}) }}
        from unnest(array_agg({{ name }}{{ wanted }}, array_agg({{ sort_key }}{{ wanted }}) as pairs (name, amount)
        order by pairs.amount
        limit {{ count }}
    )
{%- endmacro %}

{% macro postgres__all_entries(entries, is_wanted) -%}
    {{ list_flatten('array_agg(' ~ as_item(entries) ~ ') filter (where ' ~ is_wanted ~ ')', 'text') }}
{%- endmacro %}

{% macro postgres__value_at(end, value, key) -%}
    (array_agg({{ value }} order by {{ key }} {{ 'asc' if end == 'min' else 'desc' }}) filter (where {{ key }} is not null))[1]
{%- endmacro %}

{% macro postgres__latest_differ(number, time) -%}
    {%- set epoch = to_double('extract(epoch from ' ~ time ~ ')') -%}
    (max(array[{{ epoch }}, {{ number }}]))[2] != -(max(array[{{ epoch }}, -{{ number }}]))[2]
{%- endmacro %}

{% macro postgres__any_list(list) %}min({{ list }}){% endmacro %}

{% macro postgres__same_value(value) %}min({{ value }}){% endmacro %}

{% macro postgres__least_texts(text, count) -%}
    {{ postgres_listed('least', 'array_agg(' ~ text ~ ') filter (where ' ~ text ~ ' is not null)', 'as least order by 1 limit ' ~ count) }}
{%- endmacro %}

{% macro postgres__select_entries(relation, columns, list) -%}
    select {{ columns | join(', ') }}, {{ field('entry.name') }} as name, {{ field('entry.amount', 'double') }} as amount
    from {{ relation }}
    cross join unnest({{ list }}) as entry
{%- endmacro %}

{# Postgres copies a column's expression to each use, unless its query has an order. This one sorts nothing, and lets filters in. #}
{% macro postgres__computed_once(cte) %}(select * from {{ cte }} order by 0 + 0) as {{ cte.identifier or cte }}{% endmacro %}


{% macro postgres__describe_columns(relation) %}
    {% set columns = [] %}
    {% for name, type in query_rows(
        'select attname, format_type(atttypid, null) from pg_attribute where attrelid = cast(' ~ text_literal(relation)
        ~ ' as regclass) and attnum > 0 and not attisdropped order by attnum'
    ) %}
        {% do columns.append({'name': name, 'type': type, 'sql': '"' ~ name.replace('"', '""') ~ '"'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# The records are JSON, and the log's first rows show their fields. #}
{% macro postgres__describe_fields(relation, column) %}
    {% set fields = [] %}
    {% for name, is_text in query_rows(
        "select fields.key, bool_or(jsonb_typeof(fields.value) = 'string' and fields.value #>> '{}' !~ '^(NaN|-?Infinity)$') from "
        ~ sample_of({'relation': relation}) ~ ', unnest(' ~ column.sql ~ ') as item, jsonb_each(cast(item as jsonb)) as fields'
        ~ " where item like '{" ~ "%' group by 1 order by 1"
    ) %}
        {% do fields.append({'name': name, 'type': 'character' if is_text else 'numeric', 'sql': text_literal(name)}) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}

{% macro postgres__logged_field(record, field) %}(cast({{ record }} as jsonb) ->> {{ field.sql }}){% endmacro %}

{% macro postgres__type_kind(type) %}
    {{ return(first_matching_kind(type, [
        ('list', '.*\\[\\]'),
        ('map', 'jsonb object'),
        ('boolean', 'boolean'),
        ('integer', 'smallint|integer|bigint'),
        ('number', 'real|double precision|numeric'),
        ('date', 'date'),
        ('zoned', 'timestamp with time zone'),
        ('timestamp', 'timestamp.*'),
    ])) }}
{% endmacro %}

{% macro postgres__item_type(type) %}{{ return(type.removesuffix('[]') if type.endswith('[]') else 'text') }}{% endmacro %}

{% macro postgres__keys_may_repeat(map, column, source) %}false{% endmacro %}

{% macro postgres__text_at_path(column, steps) -%}
    (to_jsonb({{ column.sql }}) #>> {{ list_of(text_literals(steps), 'text') }})
{%- endmacro %}

{# The JSON types of the first row that has an object or an array, and of its first item. #}
{% macro postgres_json_kinds(source, json) %}
    {{ return(query_rows(
        "select jsonb_typeof(json), jsonb_typeof(coalesce(json -> 0, jsonb_path_query_first(json, '$.*'))) from (select "
        ~ json ~ ' as json from ' ~ sample_of(source) ~ ") as head where jsonb_typeof(json) in ('object', 'array') limit 1"
    ) | first | default([none, none])) }}
{% endmacro %}

{% macro postgres__as_nested(source, column) %}
    {% set outer, inner = postgres_json_kinds(source, column.sql) if column.type == 'jsonb' else [none, none] %}
    {% if outer == 'object' %}
        {{ return(dict(column, type='jsonb object', kind='map', sql="case jsonb_typeof(" ~ column.sql ~ ") when 'object' then " ~ column.sql ~ ' end')) }}
    {% elif outer == 'array' %}
        {{ return(dict(
            column, type='text[]', kind='record_list' if inner == 'object' else 'list', is_parsed=true,
            sql=postgres_json_items('entries.value', column.sql, 'array')
        )) }}
    {% endif %}
    {{ return(column) }}
{% endmacro %}

{# JSON, or an array of one or two dimensions. A row with more in it than numbers is NULL. #}
{% macro postgres__as_collection(source, column) %}
    {% set json, kinds = 'to_jsonb(' ~ column.sql ~ ')', {'object': 'map', 'array': 'list'} %}
    {% set outer, inner = postgres_json_kinds(source, json) %}
    {% set other_items = text_literal('strict $.** ? (@.type() == "string" || @.type() == "boolean")') %}
    {% set numbers = 'case when not ' ~ json ~ ' @? ' ~ other_items ~ ' then ' ~ json ~ ' end' %}
    {{ return(dict(
        column, kind=kinds[outer], item_kind=kinds.get(inner), is_parsed=true,
        sql=numbers if outer == 'object' else postgres_json_items('entries.value', numbers, 'array')
    ) if outer else none) }}
{% endmacro %}

{# A cast to JSON would raise on NaN and on text that is cut short, so the entries are matched one by one. #}
{% macro postgres__select_text_entries(relation, column) %}
    {%- set entries = 'regexp_matches(' ~ column ~ '_json, ' ~ text_literal(json_entry_pattern()) ~ ", 'g') as entry" -%}
    {%- set is_whole = regex_matches(regex_replace(column ~ '_json', json_entry_pattern(), ''), '^\\{\\s*\\}\\s*$') -%}
    select
        *,
        case when {{ is_whole }} then array(
            select case
                when strpos(entry[1], chr(92)) > 0 and {{ regex_matches('entry[1]', postgres_json_text()) }}
                    then cast('"' || entry[1] || '"' as json) #>> '{}'
                else entry[1]
            end
            from {{ entries }}
        ) collate "C" end as {{ column }}_names,
        array(select coalesce(entry[2], entry[3]) from {{ entries }}) as {{ column }}_items
    from ({{ select_as_json(computed_once(relation), column) }} order by 0 + 0) as converted
{% endmacro %}

{% macro postgres_json_text() %}
    {{ return('(?i)^(?:[^\\\\[:cntrl:]]|\\\\["\\\\/bfnrt]|\\\\u(?!0000|d[89a-f])[0-9a-f]{4}|\\\\ud[89ab][0-9a-f]{2}\\\\ud[c-f][0-9a-f]{2})*$') }}
{% endmacro %}


{% macro postgres__view_definition(view) %}
    {{ return(query_column('select pg_get_viewdef(cast(' ~ text_literal(view) ~ ' as regclass))') | join) }}
{% endmacro %}

{# As dbt_project.yml does for models. #}
{% macro postgres__before_query() %}set local jit = off; set local enable_nestloop = off; {% endmacro %}

{# dbt commits a model, but not an operation. #}
{% macro postgres__commit_operation() %}{% do run_query('commit') %}{% endmacro %}

{% macro postgres__chunk_scale() %}{{ return(1) }}{% endmacro %}

{% macro postgres__longest_name() %}{{ return(63) }}{% endmacro %}


{% macro postgres__map_literal(numbers) %}cast({{ text_literal(tojson(numbers)) }} as jsonb){% endmacro %}

{% macro postgres__record_list_literal() %}{{ map_literal([{'feature': 'a', 'shap': 1.5}]) }}{% endmacro %}

{% macro postgres__day_first_format() %}DD/MM/YYYY HH24:MI{% endmacro %}
