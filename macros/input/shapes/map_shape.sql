{# A native map. Its keys are unique by type, so only the statistics are checked for a repeat. #}
{% macro map_shape(layout) %}
    {% set map = layout.roles.contribution_map %}
    {% set is_text = not modules.re.search('(?i)[, ](double|float|real|\\w*int(eger)?|decimal\\([\\d, ]+\\))[)>]$', map.type) %}
    {{ return({
        'is_text': is_text,
        'columns': {
            'feature_names': list_cast('map_keys(' ~ map.sql ~ ')', dbt.type_string()),
            'value_texts' if is_text else 'feature_values':
                list_cast('map_values(' ~ map.sql ~ ')', dbt.type_string() if is_text else 'double'),
            'shape_problem': 'case when ' ~ map.sql ~ ' is null then ' ~ no_contributions() ~ ' end',
        },
    }) }}
{% endmacro %}
