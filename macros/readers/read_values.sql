{# Each macro reads one column of any type. An absent column (undefined) reads as NULL. #}

{# What R, pandas, Hive and spreadsheets write for no value. #}
{% macro blank_spellings() %}'', 'null', 'none', 'na', 'n/a', '<na>', '#n/a', 'nat', {{ text_literal('\\n') }}{% endmacro %}


{% macro read_text(column) -%}
    {%- if not column -%}
        {{ to_text('null') }}
    {%- elif column.kind == 'text' -%}
        nullif(trim({{ to_text(column.sql) }}), '')
    {%- else -%}
        {{ to_text(column.sql) }}
    {%- endif -%}
{%- endmacro %}


{# pandas turns whole numbers into 7.0 once a column has a gap. That is still the id 7. #}
{% macro read_id(column) -%}
    {%- set text = read_text(column) -%}
    {%- if not column or column.kind == 'integer' -%}
        {{ text }}
    {%- elif column.kind == 'number' -%}
        case
            when {{ column.sql }} = floor({{ column.sql }}) then {{ to_text(try_cast(column.sql, 'decimal(38, 0)')) }}
            else {{ text }}
        end
    {%- else -%}
        case when {{ text }} like '%.0' then {{ regex_replace(text, '^(\\d+)\\.0$', '\\1') }} else {{ text }} end
    {%- endif -%}
{%- endmacro %}


{# A number must read the same whether its file has it as an integer or a float. The text 1.0 stays as it is. #}
{% macro read_key(column) -%}
    coalesce({{ read_id(column) if column and column.kind == 'number' else read_text(column) }}, 'default')
{%- endmacro %}


{% macro read_number(column) -%}
    {%- if not column -%}
        {{ to_double('null') }}
    {%- elif column.kind in ['integer', 'number'] -%}
        {{ to_double(column.sql) }}
    {%- else -%}
        {{ text_to_number(to_text(column.sql)) }}
    {%- endif -%}
{%- endmacro %}


{# Also reads a decimal comma, a typographic minus, a percentage, and a number alone in a list. #}
{% macro text_to_number(text) -%}
    {#- Of a value for each of the classes 0 and 1, in a list or a Spark ML vector, the second. They sum to 0 or to 1. -#}
    {%- set pair = '^(?:[{].*values\\W+)?\\[\\s*([^\\s,]+)[\\s,]+([^\\s,]+)\\s*\\][}]?$' -%}
    {%- set second = try_cast(regex_replace(text, pair, '\\2')) -%}
    coalesce(
        {{ try_cast(text) }},
        {{ try_cast(
            'replace(replace(replace(' ~ regex_replace(text, '^\\s*\\[\\s*([^,]*?)\\s*\\]\\s*$', '\\1')
            ~ ", ',', '.'), '−', '-'), '%', 'e-2')"
        ) }},
        {% if positive_classes()[0] == '1' -%}
            case when {{ rounded(try_cast(regex_replace(text, pair, '\\1')) ~ ' + ' ~ second, 3) }} in (0, 1) then {{ second }} end,
        {%- endif %}
        {{ positive_entry(text) }},
        case lower(trim({{ text }}))
            when 'nan' then {{ to_double("'NaN'") }}
            when 'inf' then {{ to_double("'Infinity'") }}
            when '-inf' then {{ to_double("'-Infinity'") }}
        end
    )
{%- endmacro %}


{# Of a value for each of two named classes, as in {"no": 0.3, "yes": 0.7}, the positive one's. #}
{% macro positive_entry(text) -%}
    {%- set entry = '["\']?([^,"\']*?)["\']?\\s*[:=]\\s*([^\\s,]+)' -%}
    {%- set parts = [] -%}
    {%- for group in '1234' -%}
        {%- do parts.append(regex_replace(text, '^[{]' ~ entry ~ ',\\s*' ~ entry ~ '[}]$', '\\' ~ group)) -%}
    {%- endfor -%}
    {%- set first, second = try_cast(parts[1]), try_cast(parts[3]) -%}
    {%- set positive = text_literals(positive_classes() + (['true'] if '1' in positive_classes() else [])) | join(', ') -%}
    case when {{ rounded(first ~ ' + ' ~ second, 3) }} in (0, 1) then
        case when {{ lower_case(parts[0]) }} in ({{ positive }}) then {{ first }} when {{ lower_case(parts[2]) }} in ({{ positive }}) then {{ second }} end
    end
{%- endmacro %}


{% macro read_time(column) -%}
    {%- if not column -%}
        cast(null as {{ utc_type() }})
    {%- elif column.kind == 'zoned' -%}
        {{ zoned_to_utc(column.sql) }}
    {%- elif column.kind in ['date', 'timestamp'] -%}
        {{ plain_to_utc(column.sql) }}
    {%- elif column.kind == 'text' -%}
        coalesce({{ text_to_utc(read_text(column), setting('timestamp_format')) }}, {{ number_to_utc(column) }})
    {%- else -%}
        {{ number_to_utc(column) }}
    {%- endif -%}
{%- endmacro %}


{# 20260302 is a date. Other numbers are Unix time in whichever unit lands between 1990 and 2040. #}
{% macro number_to_utc(column) -%}
    {%- set number = try_cast(column.sql) -%}
    case
        {%- for per_second in [1, 1e3, 1e6, 1e9] %}
        when {{ number }} between {{ number_literal(631152000 * per_second) }} and {{ number_literal(2208988800 * per_second) }}
            then {{ microseconds_to_utc('floor(' ~ number ~ ' * 1e6 / ' ~ number_literal(per_second) ~ ')') }}
        {%- endfor %}
        when {{ number }} between 19900101 and 29991231
            then {{ try_cast(regex_replace(read_id(column), '^(\\d{4})(\\d\\d)(\\d\\d)$', '\\1-\\2-\\3'), utc_type()) }}
    end
{%- endmacro %}


{# Describes a cell that holds something from which `parsed` got nothing. #}
{% macro unreadable_cell(column, parsed, complaint) -%}
    case when {{ parsed }} is null then case when lower(trim({{ to_text(column.sql) }})) not in ({{ blank_spellings() }})
        then {{ text_literal('column ' ~ column.name ~ ' holds "') }} || {{ to_text(column.sql) }} || '", which is not {{ complaint }}'
    end end
{%- endmacro %}


{% macro unreadable_number(column, parsed, further_remedy='') -%}
    {{ unreadable_cell(column, parsed, 'a number. Correct it, or name another column in feature_audit_columns' ~ further_remedy)
        if column and column.kind not in ['integer', 'number'] else to_text('null') }}
{%- endmacro %}


{% macro unreadable_time(column, parsed) -%}
    {{ unreadable_cell(
        column, parsed, 'a clear date or time. Write it as 2026-03-02 14:00:00, or set feature_audit_timestamp_format'
    ) if column and column.kind not in ['date', 'timestamp', 'zoned'] else to_text('null') }}
{%- endmacro %}


{# Those of the named columns that the log has, as a later step finds them: `source_sql`, kept as `<name>_cell`. #}
{% macro kept_cells(columns, names) %}
    {% set cells = {} %}
    {% for name in names if name in columns %}
        {% do cells.update({name: dict(columns[name], sql=name ~ '_cell', source_sql=columns[name].sql)}) %}
    {% endfor %}
    {{ return(cells) }}
{% endmacro %}
