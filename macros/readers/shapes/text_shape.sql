{# A map or a list of records, as JSON or as a tool prints it. select_text_entries() parses it. #}
{% macro text_shape(layout) %}
    {% set column = layout.roles.contribution_map %}
    {% set text = to_text(column.sql) %}
    {# Trimming a long text costs as much as parsing it, so it is spared where it would change nothing. #}
    {% set trimmed -%}
        case when {{ text }} like '{' || '%}' or {{ text }} like '[%]' then {{ text }} else {{ read_text(column) }} end
    {%- endset %}
    {% set problem -%}
        case
            when contribution_text is null then {{ no_contributions() }}
            when contribution_text_names is null then
                {{ text_literal('column ' ~ column.name ~ ' is cut short, ambiguous, or not a map from feature to number: ') }}
                || case
                    when length(contribution_text) <= 200 then contribution_text
                    else substr(contribution_text, 1, 100) || ' ... ' || {{ text_end('contribution_text', 100) }}
                end
                || '. Write it as JSON. A bare array needs feature_audit_feature_names'
        end
    {%- endset %}
    {{ return({
        'is_text': true,
        'may_repeat': 'true',
        'columns': {'contribution_text': trimmed},
        'names': 'contribution_text_names',
        'amounts': 'contribution_text_items',
        'problem': problem,
    }) }}
{% endmacro %}
