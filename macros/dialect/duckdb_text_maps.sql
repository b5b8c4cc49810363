{#
    Reads contributions held as text. Printed maps and Python literals are first rewritten as JSON,
    so that one strict parser decides what is whole. DuckDB's own cast to MAP corrupts some keys.
#}
{% macro duckdb__select_text_entries(relation, column) %}
    {%- set number = '(?:[-+]?(?:\\d+\\.?\\d*(?:[eE][-+]?\\d+)?|(?i:nan|inf|infinity))|(?i:null))' -%}
    {# Each JSON function parses anew, as does each use of an alias. So the usual object's keys also show that it is whole. #}
    with keyed as (
        select *, case when starts_with({{ column }}, '{"') then try(json_keys({{ column }})) end as plain_keys
        from {{ relation }}
    ),

    recognised as (
        select
            *,
            case
                when plain_keys is not null then 'json'
                when json_valid({{ column }}) then 'json'
                when {{ regex_matches(column, ' -> ' ~ number ~ '}$') }} then 'spark'
                when {{ regex_matches(column, '=' ~ number ~ '}$') }} then 'trino'
                when {{ regex_matches(column, '=' ~ number ~ '}\\]$') }} then 'trino_records'
                else 'python'
            end as text_form
        from keyed
    ),

    as_json as (
        select
            *,
            case text_form
                when 'json' then {{ column }}
                else try_cast(case text_form
                    when 'spark' then {{ duckdb_printed_map_as_json(column, ' -> ', number) }}
                    when 'trino' then {{ duckdb_printed_map_as_json(column, '=', number) }}
                    when 'trino_records' then {{ regex_replace(
                        duckdb_escape_for_json(column), '{\\w+=(.*?), \\w+=(' ~ number ~ ')}', '["\\1", \\2]'
                    ) }}
                    else {{ duckdb_python_as_json(column) }}
                end as json)::varchar
            end as json_text
        from recognised
    ),

    {# A list of records or of pairs, flattened to name, number, name, number. #}
    flattened as (
        select
            *,
            starts_with(json_text, '{') as is_object,
            case
                when {{ regex_matches('json_text', '^\\[\\s*{') }} then json_extract(json_text, '$[*].*')::varchar[]
                when starts_with(json_text, '[') then json_extract(json_text, '$[*][*]')::varchar[]
            end as json_items
        from as_json
    ),

    split as (
        select
            * exclude (json_items),
            {%- set is_name = "starts_with(item, '\"') and item not in ('\"NaN\"', '\"Infinity\"', '\"-Infinity\"')" %}
            case
                when is_object then coalesce(plain_keys, json_keys(json_text))
                else list_transform(list_filter(json_items, lambda item: {{ is_name }}), lambda item: item ->> '$')
            end as found_names,
            case
                when is_object then json_extract_string(json_text, '$.*')
                else list_filter(json_items, lambda item: item is null or not ({{ is_name }}))
            end as {{ column }}_items
        from flattened
    )

    select
        * exclude (plain_keys, text_form, json_text, is_object, found_names),
        case
            {# Printed maps quote nothing, so a value that is no number ends up inside the next name. #}
            when text_form in ('trino', 'spark') then case
                when len(list_filter(found_names, lambda name: regexp_matches(name,
                    case text_form when 'trino' then '=[^,(\[]*,' else ' -> [^,(\[]*,' end))) = 0
                    then list_transform(found_names, lambda name: case
                        when name like '''%''' and text_form = 'trino' then replace(name[2:-2], '\''', '''')
                        else name
                    end)
            end
            when is_object then found_names
            when len(found_names) = len({{ column }}_items) and len(found_names) = json_array_length(json_text) then found_names
        end as {{ column }}_names
    from split
{% endmacro %}


{% macro duckdb_escape_for_json(text) -%}
    replace(replace({{ text }}, '\', '\\'), '"', '\"')
{%- endmacro %}


{% macro duckdb_printed_map_as_json(column, separator, number) -%}
    {{ column }}[1] || rtrim({{ regex_replace(
        duckdb_escape_for_json(column ~ "[2:-2] || ', '"),
        '(.*?)' ~ separator ~ '(' ~ number ~ '), ',
        '"\\1": "\\2",'
    ) }}, ',') || '}'
{%- endmacro %}


{# Splits the text into quoted strings and what lies between them, so that no rewrite reaches into a name. #}
{% macro duckdb_python_as_json(text) -%}
    {%- set tokens = "'(?:[^'\\\\]|\\\\.)*'|\"(?:[^\"\\\\]|\\\\.)*\"|[^'\"]+|." -%}
    {%- set without_wrappers = regex_replace('token', '(?:np\\.(?:float|int)\\d+|array)\\(([^()]*?)(?:, dtype=\\w+)?\\)', '\\1') -%}
    array_to_string(list_transform(
        regexp_extract_all({{ regex_replace(text, "np\\.str_\\(('(?:[^'\\\\]|\\\\.)*'|\"[^\"]*\")\\)", '\\1') }}, {{ text_literal(tokens) }}),
        lambda token: case
            when token[1] in ('''', '"') then '"' || replace(replace(replace(replace(replace(
                token[2:-2], '\\', '\u005c'), '\''', ''''), '\"', '"'), '"', '\"'), '\x', '\u00') || '"'
            else translate(replace(replace(replace({{ without_wrappers }}, 'None', 'null'), 'True', 'true'), 'False', 'false'), '()', '[]')
        end
    ), '')
{%- endmacro %}


{#
    Text that nests more than a name and a number is parsed into the type that its first rows have. Its numbers
    stay text, so that an unreadable one is refused; `typed_sql` only tells their types.
#}
{% macro duckdb__as_nested(source, column) %}
    {% set text = to_text(column.sql) %}
    {% set json = 'coalesce(try_cast(' ~ text ~ ' as json), try_cast(' ~ duckdb_python_as_json(text) ~ ' as json))' %}
    {% set found = query_column(
        'select json_group_structure(' ~ json ~ ') from (select * from ' ~ source.relation ~ ' limit 100)'
    ) | first if column.kind == 'text' else none %}
    {% set found = modules.re.sub('(?<=[:\\[])"(U?BIGINT|HUGEINT)"', '"DOUBLE"', found or 'null') | replace('"NULL"', '"VARCHAR"') %}
    {% set structure = fromjson(found) %}
    {% set item = structure[0] if found.startswith('[') else structure %}
    {% if item is mapping and item['values'] == ['DOUBLE'] and 'type' in item and item | length <= 4 and 'names' not in item %}
        {% do item.update({'size': 'DOUBLE', 'indices': ['DOUBLE']}) %}
    {% elif not (
        found in ['["VARCHAR"]', '[["DOUBLE"]]'] or (found == '["DOUBLE"]' and column.is_list)
        or (item is mapping and (item | length > 2 or '[{' in found[1:] if found.startswith('[') else ['VARCHAR'] in item.values()))
    ) %}
        {{ return(column) }}
    {% endif %}
    {% set typed = 'from_json(' ~ json ~ ', ' ~ text_literal(tojson(structure)) ~ ')' %}
    {% set type = describe_columns('(select ' ~ typed ~ ' from ' ~ source.relation ~ ')')[0].type %}
    {{ return(dict(
        column, is_parsed=true, type=type, kind=type_kind(type), typed_sql=typed,
        sql='from_json(' ~ json ~ ', ' ~ text_literal(modules.re.sub('"(DOUBLE|JSON)"', '"VARCHAR"', tojson(structure))) ~ ')',
    )) }}
{% endmacro %}
