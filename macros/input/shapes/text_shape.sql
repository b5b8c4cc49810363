{# A map or a list of records, as JSON or as a tool prints it. #}
{% macro text_shape(layout) %}
    {% set column = layout.roles.contribution_map %}
    {% set text = to_text(column.sql) %}
    {# Trimming a long text costs as much as parsing it, so it is spared where it would change nothing. #}
    {% set trimmed -%}
        case when {{ text }} like '{' || '%}' or {{ text }} like '[%]' then {{ text }} else {{ read_text(column) }} end
    {%- endset %}
    {{ return({
        'is_text': true,
        'may_repeat': true,
        'columns': {
            'contribution_text': trimmed,
            'contribution_column': text_literal(column.name),
        },
        'select': select_text_maps,
    }) }}
{% endmacro %}


{% macro select_text_maps(relation, scalars) %}
    select
        *,
        case
            when contribution_text is null then {{ no_contributions() }}
            when feature_names is null then
                'column ' || contribution_column || ' is cut short, ambiguous, or not a map from feature to number: '
                || case
                    when length(contribution_text) <= 200 then contribution_text
                    else substr(contribution_text, 1, 100) || ' ... ' || substr(contribution_text, -100)
                end
                || '. Write it as JSON. A bare array needs feature_audit_feature_names'
        end as shape_problem
    from ({{ select_text_entries(relation) }}) as text_entries
{% endmacro %}
