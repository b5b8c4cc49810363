{# A list of records with one text field and one number, under any names. #}
{% macro record_list_shape(layout) %}
    {% set list = layout.roles.contribution_map %}
    {% set fields = describe_fields(layout.source.relation, list) %}
    {% set names, numbers = [], [] %}
    {% for field in fields %}
        {% do {'text': names, 'number': numbers, 'integer': numbers}.get(type_kind(field.type), []).append(field.sql) %}
    {% endfor %}
    {% if names | length != 1 or numbers | length != 1 %}
        {% do refuse(
            'the records in column ' ~ list.name ~ ' of ' ~ layout.source.name ~ ' have the fields '
            ~ fields | map(attribute='name') | join(', ') ~ '. Keep one text field and one number.'
        ) %}
    {% endif %}

    {% set problem -%}
        case
            when {{ list.sql }} is null then {{ no_contributions() }}
            when {{ list_length(list_filter(list.sql, 'item', 'item.' ~ names[0] ~ ' is null')) }} > 0
                then 'one of its contributions has no feature name. Give each a name'
        end
    {%- endset %}
    {{ return({
        'may_repeat': true,
        'columns': {
            'feature_names': list_transform(list.sql, 'item', 'coalesce(' ~ to_text('item.' ~ names[0]) ~ ", '')"),
            'feature_values': list_transform(list.sql, 'item', 'cast(item.' ~ numbers[0] ~ ' as double)'),
            'shape_problem': problem,
        },
    }) }}
{% endmacro %}
