{# One row per contribution. It has no lists until stg_feature_audit__gathered_rows makes them. #}
{% macro long_shape(layout) %}
    {% set value = layout.roles.contribution %}
    {% set feature = to_text(layout.roles.feature.sql) %}
    {{ return({'columns': {
        'feature': feature,
        'contribution': read_number(value),
        'contribution_problem':
            to_text('null') if value.kind in ['integer', 'number'] else unreadable_contribution(feature, to_text(value.sql)),
    }}) }}
{% endmacro %}


{% macro has_long_rows(relation) %}{{ return('feature' in describe_columns(relation) | map(attribute='name')) }}{% endmacro %}
