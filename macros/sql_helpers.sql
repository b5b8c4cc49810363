{# Small SQL fragments that are the same on every engine. #}

{# In exponent form, so that no engine reads it as a decimal or an integer. #}
{% macro number_literal(value) %}
    {% set digits = value | float | string %}
    {{ return(digits if 'e' in digits else digits ~ 'e0') }}
{% endmacro %}


{% macro number_setting(name) %}
    {{ return(number_literal(setting(name))) }}
{% endmacro %}


{# A limit in the units of the contributions. For a regressor, a default counts deviations of the label. #}
{% macro scaled_setting(name, label_scale='label_scale') -%}
    {{ number_setting(name) }}{{ ' * ' ~ label_scale if given_setting(name) is none }}
{%- endmacro %}


{% macro text_literals(texts) %}
    {% set literals = [] %}
    {% set literal = adapter.dispatch('text_literal', 'feature_audit') %}
    {% for text in texts %}
        {% do literals.append(literal(text | string)) %}
    {% endfor %}
    {{ return(literals) }}
{% endmacro %}


{% macro to_double(expression) %}cast({{ expression }} as {{ double_type() }}){% endmacro %}


{# Joins on these columns, with NULL equal to NULL. Trino cannot hash `is not distinct from`, so a stand-in serves. #}
{% macro same_keys(left, right, columns) -%}
    {%- for column in columns -%}
        {%- if column.endswith(('_start', '_class', 'segment')) -%}
            {%- set stand_in = time_literal('1900-01-01 00:00:01') if column.endswith('_start') else "''" -%}
            coalesce({{ left }}.{{ column }}, {{ stand_in }}) = coalesce({{ right }}.{{ column }}, {{ stand_in }})
        {%- else -%}
            {{ left }}.{{ column }} = {{ right }}.{{ column }}
        {%- endif -%}
        {{ ' and ' if not loop.last }}
    {%- endfor -%}
{%- endmacro %}


{# An order-free digest of many rows. The sum is decimal because it would overflow 64 bits. #}
{% macro sum_of_hashes(expressions) %}sum(cast({{ fast_hash(expressions) }} as decimal(38, 0))){% endmacro %}


{# A query for no rows, with these columns. Their types are text, time, or any that all engines spell alike. #}
{% macro select_no_rows(columns) -%}
    select
        {%- for name, type in columns.items() %}
        cast(null as {{ {'text': dbt.type_string(), 'time': utc_type(), 'double': double_type()}.get(type, type) }}) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    where 1 = 0
{%- endmacro %}


{% macro clip(value, least, greatest) -%}
    case when {{ value }} < {{ least }} then {{ least }} when {{ value }} > {{ greatest }} then {{ greatest }} else {{ value }} end
{%- endmacro %}


{# Rounded, so that the order of summing cannot reorder equal values. A label has no usual size, so there digits count. #}
{% macro sort_key(number, decimals=10) -%}
    {{ rounded(number, decimals) if task().has_classes else to_single(number) }}
{%- endmacro %}


{# A number of any size, to three digits of `scale`. It is spelt from integers, since engines print fractions differently. #}
{% macro number_text(number, scale) -%}
    {%- set parts = 'power(1e1, greatest(2 - floor(ln(' ~ scale ~ ') / ln(1e1) + 1e-9), 0))' -%}
    {%- set one, count = 'cast(round(' ~ parts ~ ') as bigint)', 'cast(' ~ rounded('abs(' ~ number ~ ') * ' ~ parts, 0) ~ ' as bigint)' -%}
    {%- set whole = to_text('cast((' ~ count ~ ' - ' ~ count ~ ' % ' ~ one ~ ') / ' ~ one ~ ' as bigint)') -%}
    {%- set fraction = 'substr(' ~ to_text(one ~ ' + ' ~ count ~ ' % ' ~ one) ~ ', 2)' -%}
    case
        when greatest(abs({{ number }}), 1) * {{ parts }} > 1e15 then {{ to_text(number) }}
        else case when {{ number }} < 0 and {{ count }} > 0 then '-' else '' end
            || {{ whole }} || {{ regex_replace("'.' || " ~ fraction, '\\.?0*$', '') }}
    end
{%- endmacro %}


{# A number for a message, with the same digits on every engine. In a label's units, four digits count. #}
{% macro rounded_text(number, decimals=none) -%}
    {%- if decimals is none and not task().has_classes -%}
        case
            {%- for places in range(12) %}
            when abs({{ number }}) >= 1e{{ 3 - places }} then {{ rounded_text(number, places) }}
            {%- endfor %}
            when {{ number }} is not null then '0'
        end
    {%- else -%}
        {%- set decimals = decimals if decimals is not none else 4 if setting('units') == 'probability' else 3 -%}
        {{ to_text('cast(' ~ rounded(number, decimals) ~ ' as decimal(30, ' ~ decimals ~ '))') }}
    {%- endif -%}
{%- endmacro %}
