{# One row per contribution. It has no lists until stg_feature_audit__gathered_rows makes them. #}
{% macro long_shape(layout) %}
    {% set value = layout.roles.contribution %}
    {# In a CSV, spaces around a name are padding, as they are in its header. #}
    {% set feature = read_text(layout.roles.feature) if layout.source.format == 'csv' else to_text(layout.roles.feature.sql) %}
    {{ return({'columns': {
        'feature': feature,
        'contribution': read_number(value),
        'contribution_problem':
            to_text('null') if value.kind in ['integer', 'number'] else unreadable_contribution(feature, to_text(value.sql)),
    }}) }}
{% endmacro %}


{% macro has_long_rows(relation) %}{{ return('feature' in describe_columns(relation) | map(attribute='name')) }}{% endmacro %}
