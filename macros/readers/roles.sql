{% macro roles() %}
    {{ return([
        'contribution_map', 'feature', 'contribution', 'value_map', 'feature_value',
        'type', 'label', 'prediction', 'probability',
        'prediction_id', 'predicted_at', 'model_name', 'model_version', 'dataset', 'segment',
        'weight', 'base_value', 'loaded_at', 'labeled_at',
    ] + (['explained_class'] if task_name() == 'multiclass' else [])) }}
{% endmacro %}


{# The roles that weigh or split a log. Any value fits them, so a raw feature of that name would go unnoticed. #}
{% macro optional_keys() %}{{ return(['weight', 'segment'] + model_keys()) }}{% endmacro %}


{# Role → column, for the roles that the source has. #}
{% macro find_roles(source, wanted) %}
    {% set by_name = columns_by_name(source) %}
    {% set mapped = setting('columns') %}
    {% set taken = mapped.values() | select | map('lower') | list %}
    {% set found = {} %}
    {% for role in wanted %}
        {% set name = mapped.get(role, none if role in taken else role) %}
        {% set column = find_column(source, by_name, name) if name is not none else none %}
        {% if column is none and name is not none and source.is_labels %}
            {% set column = find_column(source, by_name, role) %}
        {% endif %}
        {% if column is not none %}
            {% set column = dict(column, kind=type_kind(column.type)) %}
            {% do found.update({role: with_dates_in_order(source, column) if role.endswith('_at') else column}) %}
        {% endif %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro columns_by_name(source) %}
    {% set by_name = {} %}
    {% for column in source.columns %}
        {% do by_name.setdefault(column.name | lower, []).append(column) %}
    {% endfor %}
    {{ return(by_name) }}
{% endmacro %}


{% macro find_column(source, by_name, name) %}
    {% set any_case = by_name.get(name | lower, []) %}
    {% set matches = any_case | selectattr('name', '==', name) | list or any_case %}
    {% if matches | length > 1 %}
        {% do refuse(source.name ~ ' has more than one column named ' ~ name ~ '. Rename or remove one.') %}
    {% elif matches %}
        {{ return(matches[0]) }}
    {% endif %}

    {% set steps = name.split('.') %}
    {% if steps | length > 1 and steps[0] | lower in by_name %}
        {% set outer = by_name[steps[0] | lower][0] %}
        {{ return({'name': name, 'type': 'text', 'sql': text_at_path(outer, steps[1:])}) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# Columns that hold the bias term under one of its other names. #}
{% macro find_bias_columns(source, found) %}
    {% if 'base_value' in setting('columns') %}
        {{ return([found.base_value] if 'base_value' in found else []) }}
    {% endif %}
    {% set names = bias_names() + ['base_value'] %}
    {% set columns = [] %}
    {% for column in source.columns if column.name | lower in names %}
        {% do columns.append(dict(column, kind=type_kind(column.type))) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{# In lower case. The first two are the names under which a bare array's extra value is reported. #}
{% macro bias_names() %}
    {% set names = setting_list('bias_names') %}
    {% set usual = ['intercept', 'X.Intercept.'] if names == setting_defaults().bias_names else [] %}
    {{ return(['(last array value)', '(first array value)'] + (names + usual) | map('string') | map('lower') | list) }}
{% endmacro %}


{% macro is_bias(name) %}{{ lower_case(name) }} in ({{ text_literals(bias_names()) | join(', ') }}){% endmacro %}
