{# A native map. Its keys are unique by type, so only the statistics are checked for a repeat. #}
{% macro map_shape(layout) %}
    {% set map = layout.roles.contribution_map %}
    {% set is_text = not modules.re.search('(?i)[, ](double|float|real|\\w*int(eger)?|decimal\\([\\d, ]+\\))[)>]$', map.type) %}
    {{ return({
        'is_text': is_text,
        'columns': {'logged_map': map.sql},
        'names': list_cast('map_keys(logged_map)', dbt.type_string()),
        'amounts': list_cast('map_values(logged_map)', dbt.type_string() if is_text else 'double'),
        'problem': 'case when logged_map is null then ' ~ no_contributions() ~ ' end',
    }) }}
{% endmacro %}


{# A struct with one field per feature, as pandas saves a column of dicts. #}
{% macro record_shape(layout) %}
    {% set record = layout.roles.contribution_map %}
    {% set columns = [] %}
    {% for field in restore_names(layout.source, describe_fields(layout.source.relation, record)) %}
        {% do columns.append(dict(field, feature=field.name, sql=record.sql ~ '.' ~ field.sql)) %}
    {% endfor %}
    {{ return(wide_shape(dict(layout, feature_columns=columns))) }}
{% endmacro %}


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
            when records is null then {{ no_contributions() }}
            when {{ list_length(list_filter('records', 'item', 'item.' ~ names[0] ~ ' is null')) }} > 0
                then 'one of its contributions has no feature name. Give each a name'
        end
    {%- endset %}
    {{ return({
        'may_repeat': true,
        'columns': {'records': list.sql},
        'names': list_transform('records', 'item', 'coalesce(' ~ to_text('item.' ~ names[0]) ~ ", '')"),
        'amounts': list_transform('records', 'item', 'cast(item.' ~ numbers[0] ~ ' as double)'),
        'problem': problem,
    }) }}
{% endmacro %}
