{#
    Reads contributions held as text. Printed maps and Python literals are first rewritten as JSON,
    so that one strict parser decides what is whole. DuckDB's own cast to MAP corrupts some keys.
#}
{% macro duckdb__select_text_entries(relation) %}
    {%- set number = '(?:[-+]?(?:\\d+\\.?\\d*(?:[eE][-+]?\\d+)?|(?i:nan|inf|infinity))|(?i:null))' -%}
    with as_json as (
        select
            *,
            case
                when json_valid(contribution_text) then 'json'
                when {{ regex_matches('contribution_text', ' -> ' ~ number ~ '}$') }} then 'spark'
                when {{ regex_matches('contribution_text', '=' ~ number ~ '}$') }} then 'trino'
                when {{ regex_matches('contribution_text', '=' ~ number ~ '}\\]$') }} then 'trino_records'
                else 'python'
            end as text_form,
            case text_form
                when 'json' then contribution_text
                else try_cast(case text_form
                    when 'spark' then {{ duckdb_printed_map_as_json(' -> ', number) }}
                    when 'trino' then {{ duckdb_printed_map_as_json('=', number) }}
                    when 'trino_records' then {{ regex_replace(
                        duckdb_escape_for_json('contribution_text'), '{\\w+=(.*?), \\w+=(' ~ number ~ ')}', '["\\1", \\2]'
                    ) }}
                    else {{ duckdb_python_as_json('contribution_text') }}
                end as json)::varchar
            end as json_text
        from {{ relation }}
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
                when is_object then json_keys(json_text)
                else list_transform(list_filter(json_items, lambda item: {{ is_name }}), lambda item: item ->> '$')
            end as found_names,
            case
                when is_object then json_extract_string(json_text, '$.*')
                else list_filter(json_items, lambda item: item is null or not ({{ is_name }}))
            end as value_texts
        from flattened
    )

    select
        * exclude (text_form, json_text, is_object, found_names),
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
            when len(found_names) = len(value_texts) and len(found_names) = json_array_length(json_text) then found_names
        end as parsed_names
    from split
{% endmacro %}


{% macro duckdb_escape_for_json(text) -%}
    replace(replace({{ text }}, '\', '\\'), '"', '\"')
{%- endmacro %}


{% macro duckdb_printed_map_as_json(separator, number) -%}
    contribution_text[1] || rtrim({{ regex_replace(
        duckdb_escape_for_json("contribution_text[2:-2] || ', '"),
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
            else translate(replace({{ without_wrappers }}, 'None', 'null'), '()', '[]')
        end
    ), '')
{%- endmacro %}
