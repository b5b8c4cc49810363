{# A struct with one field per feature, as pandas saves a column of dicts. #}
{% macro record_shape(layout) %}
    {% set record = layout.roles.contribution_map %}
    {% set columns = [] %}
    {% for field in restore_names(layout.source, describe_fields(layout.source.relation, record)) %}
        {% do columns.append(dict(field, feature=field.name, sql=record.sql ~ '.' ~ field.sql)) %}
    {% endfor %}
    {{ return(wide_shape(dict(layout, feature_columns=columns))) }}
{% endmacro %}
