{# A label or a prediction of any task, as text. NULL while it is unknown. #}
{% macro read_label(column) %}{{ read_class(column) if task().has_classes else read_quantity(column) }}{% endmacro %}


{% macro read_quantity(column) -%}
    {%- if column and column.kind in ['integer', 'number'] -%}
        case when not {{ is_nan(read_number(column)) }} then {{ to_text(read_number(column)) }} end
    {%- else -%}
        case when lower({{ read_text(column) }}) not in ({{ blank_spellings() }}, 'nan', 'pending') then {{ read_text(column) }} end
    {%- endif -%}
{%- endmacro %}


{# NULL for what is no number or too large a one, and for 1,250, whose comma could be of either kind. #}
{% macro text_to_quantity(text) -%}
    {%- set largest = number_literal(limits().contribution_size) -%}
    case
        when abs({{ try_cast(text) }}) <= {{ largest }} then {{ try_cast(text) }}
        when {{ regex_matches(text, '^-?[1-9]\\d{0,2},\\d{3}$|,.*\\]') }} then null
        when abs({{ text_to_number(text) }}) <= {{ largest }} then {{ text_to_number(text) }}
    end
{%- endmacro %}


{# A class as comparable text: lower case, with true and 1.0 as '1'. NULL while it is unknown. #}
{% macro read_class(column) -%}
    {%- if not column or column.kind == 'integer' -%}
        {{ read_text(column) }}
    {%- else -%}
        {%- set text = lower_case(read_id(column) if column.kind == 'number' else 'trim(' ~ to_text(column.sql) ~ ')') -%}
        {#- Among several classes, or beside a positive label of the user's own, "none" may well be a class. -#}
        {%- set other = ['none'] if negative_classes() is none or task_name() == 'multiclass' else negative_classes() -%}
        case
            when {{ text }} in ('1', 'true') then '1'
            when {{ text }} in ('0', 'false') then '0'
            when {{ text }} in ({{ text_literals(positive_classes() + other) | join(', ') }}) then {{ text }}
            when {{ text }} not in ({{ blank_spellings() }}, 'nan', 'pending')
                then {{ regex_replace(text, '^(-?\\d+)[.,]0+$', '\\1') }}
        end
    {%- endif -%}
{%- endmacro %}


{% macro positive_classes() %}
    {% set label = setting('positive_label') %}
    {{ return(['1'] if label is none else class_spellings(label)) }}
{% endmacro %}


{# None where any one other value is the negative class. #}
{% macro negative_classes() %}
    {% if setting('negative_label') is not none %}
        {{ return(class_spellings(setting('negative_label'))) }}
    {% endif %}
    {{ return(['0'] if setting('positive_label') is none else none) }}
{% endmacro %}


{% macro class_spellings(label) %}
    {# YAML reads a bare yes or no as a boolean. #}
    {% if label is boolean %}
        {{ return(['1', 'yes'] if label else ['0', 'no']) }}
    {% endif %}
    {% set text = modules.re.sub('^(-?\\d+)[.,]0+$', '\\1', label | string | trim | lower) %}
    {{ return([{'true': '1', 'false': '0'}.get(text, text)]) }}
{% endmacro %}


{# True for the positive class, false for the negative one, NULL for no value or for a third one. #}
{% macro class_is_positive(text) -%}
    case
        when {{ text }} in ({{ text_literals(positive_classes()) | join(', ') }}) then true
        {% if negative_classes() is none -%}
        when {{ text }} is not null then false
        {%- else -%}
        when {{ text }} in ({{ text_literals(negative_classes()) | join(', ') }}) then false
        {%- endif %}
    end
{%- endmacro %}


{# The value, where it is taken for the negative class only because it is not the positive one. #}
{% macro other_class(text) -%}
    {{ to_text('null') if negative_classes() is not none else 'case when not ' ~ class_is_positive(text) ~ ' then ' ~ text ~ ' end' }}
{%- endmacro %}
