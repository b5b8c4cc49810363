{#
    Snowflake's side of interface.sql. Lists and records are semi-structured, so their items are variants.
    It is tested on fakesnow alone. Where Snowflake has several spellings, this is one that fakesnow runs too.
#}

{% macro snowflake__text_literal(text) %}{{ return("'" ~ text.replace('\\', '\\\\').replace("'", "''") ~ "'") }}{% endmacro %}

{% macro snowflake__split_at_commas(text) %}strtok_to_array({{ text }}, ','){% endmacro %}

{% macro snowflake__regex_matches(text, pattern) %}(regexp_count({{ text }}, {{ text_literal(as_posix(pattern)) }}) > 0){% endmacro %}

{% macro snowflake__regex_replace(text, pattern, replacement) -%}
    {#- Every POSIX group has a number. -#}
    {%- set numbers = [0] -%}
    {%- for opening in modules.re.findall('\\\\.|\\[(?:\\\\.|[^\\]])*\\]|(\\((?:\\?:)?)', pattern.removeprefix('(?s)')) | select -%}
        {%- do numbers.append(loop.index) if opening == '(' -%}
    {%- endfor -%}
    {%- set parts = [] -%}
    {%- for part in modules.re.findall('(?s)\\\\.|.', replacement) -%}
        {%- do parts.append('\\' ~ numbers[part[1] | int] if part[1:].isdigit() else part) -%}
    {%- endfor -%}
    regexp_replace({{ text }}, {{ text_literal(as_posix(pattern)) }}, {{ text_literal(parts | join) }})
{%- endmacro %}

{# No flags, no lazy repeats and no groups without a number. #}
{% macro as_posix(pattern) %}
    {{ return(modules.re.sub('(?<!\\\\)([*+?])\\?', '\\1', pattern.removeprefix('(?s)').replace('(?:', '('))) }}
{% endmacro %}

{% macro snowflake__fast_hash(expressions) %}hash({{ expressions | join(', ') }}){% endmacro %}

{% macro snowflake__md5_prefix(text) -%}
    cast(reduce(
        array_generate_range(1, 9), cast(0 as bigint),
        (total, digit) -> 16 * total + position(substr(md5({{ text }}), cast(digit as integer), 1), '0123456789abcdef') - 1
    ) as double)
{%- endmacro %}


{# Its `real` is a double. #}
{% macro snowflake__to_single(number) -%}
    {%- set unit = 'power(10, floor(log(10, abs(' ~ number ~ ') + 1e-300)))' -%}
    (round(({{ number }}) / {{ unit }}, 6) * {{ unit }})
{%- endmacro %}

{# It takes only text, in which a double has too few digits. #}
{% macro snowflake__try_cast(expression, type) -%}
    {%- if type.startswith('decimal') -%}
        case when abs({{ expression }}) < 1e37 then cast({{ expression }} as {{ type }}) end
    {%- else -%}
        try_cast({{ to_text(expression) }} as {{ type | replace('timestamp_ntz', 'datetime') }})
    {%- endif -%}
{%- endmacro %}

{# To Snowflake, NaN equals itself and is greater than infinity. #}
{% macro snowflake__is_finite(number) %}(abs({{ to_double(number) }}) < cast('inf' as double)){% endmacro %}

{% macro snowflake__is_nan(number) %}({{ number }} = cast('NaN' as double)){% endmacro %}

{% macro snowflake__utc_type() %}timestamp_ntz{% endmacro %}

{% macro snowflake__zoned_to_utc(zoned) %}cast(convert_timezone('UTC', {{ zoned }}) as timestamp_ntz){% endmacro %}

{% macro snowflake__microseconds_to_utc(number) -%}
    dateadd(microsecond, cast({{ number }} as bigint), cast('1970-01-01' as timestamp_ntz))
{%- endmacro %}

{% macro snowflake__text_to_utc(text, format) -%}
    {%- if format is not none -%}
        {%- set arguments = '(' ~ text ~ ', ' ~ text_literal(format) ~ ')' -%}
        {%- set formatted = zoned_to_utc('try_to_timestamp_tz' ~ arguments) if 'TZH' in format | upper else 'try_to_timestamp_ntz' ~ arguments -%}
    {%- endif -%}
    coalesce(
        {{ formatted or 'null' }},
        case
            when {{ regex_matches(text, iso_time_pattern() ~ '(Z| UTC)?$') }} then {{ try_cast(regex_replace(text, '(Z| UTC)$', ''), utc_type()) }}
            when {{ regex_matches(text, iso_time_pattern() ~ ' ?[-+][0-9:]+$') }} then {{ zoned_to_utc(try_cast(text, 'timestamp_tz')) }}
        end
    )
{%- endmacro %}

{% macro snowflake__time_literal(text, kind) -%}
    cast('{{ text ~ "+00:00' as timestamp_tz" if kind == 'zoned' else text ~ "' as timestamp_ntz" }})
{%- endmacro %}

{# date_trunc's week depends on a parameter of the account. #}
{% macro snowflake__truncate_time(unit, time) -%}
    {%- set start = "dateadd(day, 1 - dayofweekiso(" ~ time ~ "), date_trunc('day', " ~ time ~ '))' if unit == 'week' -%}
    cast({{ start or "date_trunc('" ~ unit ~ "', " ~ time ~ ')' }} as timestamp_ntz)
{%- endmacro %}


{% macro snowflake_cast(variant, type) -%}
    {%- if type == 'array' -%}
        cast({{ variant }} as variant)
    {%- elif not type or type | lower == dbt.type_string() | lower -%}
        cast(array_construct({{ variant }})[0] as varchar)
    {%- else -%}
        cast({{ variant }} as {{ type }})
    {%- endif -%}
{%- endmacro %}

{# The positions of a list, counting from 0. #}
{% macro snowflake_indexes(list) %}array_generate_range(0, cast(array_size({{ list }}) as integer)){% endmacro %}

{% macro snowflake_at(list, index) %}({{ list }})[cast({{ index }} as integer) + 0]{% endmacro %}

{% macro snowflake__list_type(item_type) %}array{% endmacro %}

{% macro snowflake__list_of(items, type) -%}
    {%- set list -%}
        array_construct({% for item in items or ['null'] %}cast({{ item }} as {{ type }}){{ ', ' if not loop.last }}{% endfor %})
    {%- endset -%}
    {{ list if items else 'array_slice(' ~ list ~ ', 0, 0)' }}
{%- endmacro %}

{% macro snowflake__list_cast(list, type) %}{{ list_transform(list, 'uncast', snowflake_cast('uncast', type)) }}{% endmacro %}

{% macro snowflake__list_length(list) %}cast(array_size({{ list }}) as integer){% endmacro %}

{% macro snowflake__list_item(list, position) %}{{ snowflake_at(list, '(' ~ position ~ ') - 1') }}{% endmacro %}

{% macro snowflake__list_position(list, item) -%}
    (cast(array_min({{ list_filter(snowflake_indexes(list), 'sought', snowflake_at(list, 'sought') ~ ' = (' ~ item ~ ')') }}) as integer) + 1)
{%- endmacro %}

{% macro snowflake__list_places(list) %}array_generate_range(1, {{ list_length(list) }} + 1){% endmacro %}

{# array_except takes away each item only as often as the second list has it. #}
{% macro snowflake__list_has_all(list, other) %}(array_size(array_except(array_distinct({{ other }}), {{ list }})) = 0){% endmacro %}

{% macro snowflake__list_concat(first, second) -%}
    array_flatten(array_construct(coalesce({{ first }}, array_construct()), coalesce({{ second }}, array_construct())))
{%- endmacro %}

{% macro snowflake__list_resize(list, length) -%}
    {{ list_transform('array_generate_range(0, ' ~ length ~ ')', 'kept', snowflake_at(list, 'kept')) }}
{%- endmacro %}

{% macro snowflake__list_sum(list) -%}
    reduce({{ list }}, cast(null as double), (total, term) -> coalesce(total + cast(term as double), total, cast(term as double)))
{%- endmacro %}

{% macro snowflake__list_count(list) %}{{ list_length('array_compact(' ~ list ~ ')') }}{% endmacro %}

{% macro snowflake__list_max(list) %}cast(array_max({{ list }}) as double){% endmacro %}

{% macro snowflake__list_min(list) %}cast(array_min({{ list }}) as double){% endmacro %}

{% macro snowflake__list_less(first, second) -%}
    {{ list_transform(list_entries(first, second), 'pair', field('pair.name', 'double') ~ ' - ' ~ field('pair.amount', 'double')) }}
{%- endmacro %}

{% macro snowflake__list_join(list, separator) %}array_to_string(array_compact({{ list }}), {{ text_literal(separator) }}){% endmacro %}

{% macro snowflake__inner_list(item, type) -%}
    {{ list_transform(snowflake_indexes(item), 'inside', snowflake_cast('get(' ~ item ~ ', cast(inside as integer))', type)) }}
{%- endmacro %}

{% macro snowflake__list_flatten(lists, type) %}array_flatten({{ list_transform(lists, 'flattened', inner_list('flattened', type)) }}){% endmacro %}

{% macro snowflake__map_keys(map) %}object_keys({{ map }}){% endmacro %}

{% macro snowflake__map_values(map) %}{{ list_transform(map_keys(map), 'map_key', '(' ~ map ~ ')[map_key]') }}{% endmacro %}

{% macro snowflake__list_entries(names, amounts, type) %}arrays_zip({{ names }}, {{ amounts }}){% endmacro %}

{# The names that arrays_zip gives. #}
{% macro snowflake_key(name) %}{{ return({'name': '$1', 'amount': '$2'}.get(name, name)) }}{% endmacro %}

{% macro snowflake__record_of(fields) -%}
    object_construct_keep_null({% for name, field in fields.items() %}'{{ snowflake_key(name) }}', {{ field[0] }}{{ ', ' if not loop.last }}{% endfor %})
{%- endmacro %}

{% macro snowflake__field(path, type) -%}
    {%- set record, _, name = path.rpartition('.') -%}
    {%- set variant = record ~ ':"' ~ snowflake_key(name) ~ '"' -%}
    {{ variant if type == 'array' else 'cast(' ~ variant ~ ' as ' ~ (type or 'varchar') ~ ')' }}
{%- endmacro %}

{# flatten skips an item that is NULL, so it gets the positions. #}
{% macro snowflake__select_unnested(relation, columns, lists) -%}
    {%- set types, sizes = {'term': 'varchar', 'amount': 'double', 'place': 'integer'}, [] -%}
    select {{ columns | join(', ') }}
        {%- for item in lists %}, {% set found = snowflake_at('unnested_' ~ item, 'items.value') -%}
            {{ 'cast(' ~ found ~ ' as ' ~ types[item] ~ ')' if item in types else found }} as {{ item }}
            {%- do sizes.append('coalesce(' ~ list_length('unnested_' ~ item) ~ ', 0)') %}
        {%- endfor %}
    from
        (select *{% for item, list in lists.items() %}, {{ list }} as unnested_{{ item }}{% endfor %} from {{ relation }}) as listed,
        lateral flatten(input => array_generate_range(0, greatest({{ sizes | join(', ') }}, 0))) as items
{%- endmacro %}

{% macro snowflake__least_entries(name, sort_key, count, is_wanted) -%}
    {%- set rest = ', case when ' ~ is_wanted ~ ' then ' ~ sort_key ~ ' end, ' ~ count ~ ')' -%}
    {{ list_entries('min_by(' ~ name ~ rest, 'min_by(' ~ sort_key ~ rest) }}
{%- endmacro %}

{% macro snowflake__distinct_items(item) %}array_unique_agg({{ item }}){% endmacro %}

{% macro snowflake__all_entries(entries, is_wanted) -%}
    array_flatten({{ distinct_items('case when ' ~ is_wanted ~ ' then ' ~ entries ~ ' end') }})
{%- endmacro %}

{# boolor_agg takes no frame. #}
{% macro snowflake__any_true(condition) %}max({{ condition }}){% endmacro %}

{% macro snowflake__all_true(condition) %}min({{ condition }}){% endmacro %}

{% macro snowflake__latest_differ(number, time) -%}
    {%- set moment = 'cast(date_part(epoch_microsecond, ' ~ time ~ ') as decimal(18, 0)) * cast(1e20 as decimal(21, 0))' -%}
    {%- set whole = 'cast(' ~ number ~ ' as decimal(20, 0))' -%}
    max_by({{ number }}, {{ moment }} + {{ whole }}) != max_by({{ number }}, {{ moment }} - {{ whole }})
{%- endmacro %}

{# any_value may pick a NULL. #}
{% macro snowflake__any_list(list) %}max_by({{ list }}, array_size({{ list }})){% endmacro %}

{% macro snowflake__least_texts(text, count) %}min_by({{ text }}, {{ text }}, {{ count }}){% endmacro %}

{% macro snowflake__select_entries(relation, columns, list) -%}
    select {{ columns | join(', ') }}, {{ field('items.value.name') }} as name, {{ field('items.value.amount', 'double') }} as amount
    from {{ relation }}, lateral flatten(input => {{ list }}) as items
{%- endmacro %}


{# A name that was written without quotes is stored in upper case, and is read in lower case. #}
{% macro snowflake__describe_columns(relation) %}
    {% set columns = [] %}
    {% for row in query_rows('describe table ' ~ relation) %}
        {% do columns.append({'name': row[0] | lower if row[0].isupper() else row[0], 'type': row[1], 'sql': '"' ~ row[0].replace('"', '""') ~ '"'}) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{% macro snowflake__describe_fields(relation, column) %}
    {% set fields = [] %}
    {% set is_text = "startswith(to_json(fields.value), '\"') and " ~ try_cast("trim(to_json(fields.value), '\"')") ~ ' is null' %}
    {% for name, is_text in query_rows(
        'select fields.key, max(' ~ is_text ~ ') from ' ~ sample_of({'relation': relation}) ~ ', lateral flatten(input => '
        ~ list_item(column.sql, 1) ~ ') as fields where fields.key is not null group by 1 order by 1'
    ) %}
        {% do fields.append({'name': name, 'type': 'VARCHAR' if is_text else 'FLOAT', 'sql': '"' ~ name.replace('"', '""') ~ '"'}) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}

{% macro snowflake__logged_field(record, field) %}cast({{ record }}:{{ field.sql }} as varchar){% endmacro %}

{% macro snowflake__type_kind(type) %}
    {{ return(first_matching_kind(type, [
        ('list', 'ARRAY.*'),
        ('map', '(OBJECT|MAP).*'),
        ('boolean', 'BOOLEAN'),
        ('integer', 'NUMBER\\(\\d+, ?0\\)'),
        ('number', 'NUMBER.*|FLOAT'),
        ('date', 'DATE'),
        ('timestamp', 'TIMESTAMP_NTZ.*'),
        ('zoned', 'TIMESTAMP.*'),
    ])) }}
{% endmacro %}

{% macro snowflake__item_type(type) %}{{ return('VARCHAR') }}{% endmacro %}

{% macro snowflake__keys_may_repeat(map, column, source) %}false{% endmacro %}

{# A semi-structured column as the `kind` that its first rows are, and with the `item_kind` of their first item. Else none. #}
{% macro snowflake_collection(source, column) %}
    {% set variant, kinds = 'to_variant(' ~ column.sql ~ ')', {'{': 'map', '[': 'list'} %}
    {% set json = 'to_json(' ~ variant ~ ')' %}
    {% for start in (query_column(
        'select substr(' ~ json ~ ', 1, 2000) from ' ~ sample_of(source) ~ ' where ' ~ regex_matches(json, '^[{[].*[0-9"]') ~ ' limit 1'
    ) if not modules.re.match('VARCHAR|NUMBER|FLOAT', column.type) else []) %}
        {% set item = modules.re.sub('^\\[\\s*|^\\{\\s*"(\\\\.|[^"\\\\])*"\\s*:\\s*', '', start) %}
        {% set fitting = 'case when startswith(' ~ json ~ ", '" ~ start[0] ~ "') then " ~ variant ~ ' end' %}
        {{ return(dict(
            column, kind=kinds[start[0]], item_kind=kinds.get(item[:1]), is_parsed=true,
            sql=fitting if start[0] == '{' else inner_list(fitting, 'array')
        )) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}

{% macro snowflake__as_collection(source, column) %}{{ return(snowflake_collection(source, column)) }}{% endmacro %}

{% macro snowflake__as_nested(source, column) %}
    {% set found = snowflake_collection(source, column) or column %}
    {{ return(dict(found, kind='record_list') if found.kind == 'list' and found.item_kind == 'map' else found) }}
{% endmacro %}

{% macro snowflake__select_text_entries(relation, column) %}
    select *, {{ map_keys(column ~ '_map') }} as {{ column }}_names, {{ list_cast(map_values(column ~ '_map'), none) }} as {{ column }}_items
    from (
        select *, case when startswith({{ column }}_json, '{') then try_parse_json({{ column }}_json) end as {{ column }}_map
        from ({{ select_as_json(relation, column) }}) as converted
    ) as parsed
{% endmacro %}


{% macro snowflake__view_definition(view) %}
    {% set views = run_query('show views like ' ~ text_literal(view.identifier | upper) ~ ' in schema ' ~ view.without_identifier()) %}
    {# dbt's comment, which the text includes, holds its version. #}
    {{ return(modules.re.sub('(?s)/\\* \\{"app": "dbt".*?\\*/', '', views.columns['text'].values() | join)) }}
{% endmacro %}


{% macro snowflake__map_literal(numbers) %}parse_json({{ text_literal(tojson(numbers)) }}){% endmacro %}

{% macro snowflake__record_list_literal() %}{{ map_literal([{'feature': 'a', 'shap': 1.5}]) }}{% endmacro %}

{% macro snowflake__day_first_format() %}DD/MM/YYYY HH24:MI{% endmacro %}
