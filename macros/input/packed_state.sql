{#
    What kind of prediction a row is, packed into one small number for the scan.
    Grouping every contribution by the columns themselves takes a tenth longer.
#}
{% macro state_values() %}
    {{ return({
        'status': text_literals(outcomes() + ['pending', 'unsigned', 'duplicate', 'weightless', 'rejected', 'blank']),
        'is_predicted_positive': ['cast(null as boolean)', 'false', 'true'],
        'margin_source': text_literals(['probability', 'base_value', 'sum']),
        'has_base_value': ['false', 'true'],
    }) }}
{% endmacro %}


{# Each column is one decimal digit. #}
{% macro pack_state() -%}
    cast(
        {%- for column, values in state_values().items() %}
        {{ 10 ** loop.index0 }} * case {{ column }}
            {%- for value in values[1:] %} when {{ value }} then {{ loop.index }}{% endfor %} else 0 end
        {{- ' +' if not loop.last }}
        {%- endfor %}
    as smallint)
{%- endmacro %}


{% macro unpack_state(state) -%}
    {%- for column, values in state_values().items() %}
        case floor({{ state }} / {{ number_literal(10 ** loop.index0) }}) % 10
            {%- for value in values %} when {{ loop.index0 }} then {{ value }}{% endfor %} end as {{ column }}
        {{- ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}
