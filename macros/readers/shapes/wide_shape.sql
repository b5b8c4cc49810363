{# One column per feature. An empty cell is an absent value. #}
{% macro wide_shape(layout) %}
    {% set columns = layout.feature_columns or [] %}
    {% if columns | length > limits().features_per_prediction %}
        {% do refuse(
            layout.source.name ~ ' has ' ~ columns | length ~ ' features, over the limit of '
            ~ limits().features_per_prediction ~ '. Audit fewer at a time with feature_audit_features.'
        ) %}
    {% endif %}
    {% for feature, repeats in columns | groupby('feature', case_sensitive=true) if repeats | length > 1 %}
        {% do refuse(
            layout.source.name ~ ' has the feature ' ~ feature ~ ' twice, in the columns '
            ~ repeats | map(attribute='name') | join(' and ') ~ '. Rename or remove one.'
        ) %}
    {% endfor %}

    {% set kinds = [] %}
    {% for type in columns | map(attribute='type') | unique %}
        {% do kinds.append(type_kind(type)) %}
    {% endfor %}
    {% set is_text = kinds | reject('in', ['integer', 'number']) | list | length > 0 %}
    {% set type = dbt.type_string() if is_text else 'double' %}
    {% set cells = [] %}
    {% for column in columns %}
        {% do cells.append('cast(' ~ column.sql ~ ' as ' ~ type ~ ')') %}
    {% endfor %}

    {{ return({
        'is_text': is_text,
        'columns': {
            'wide_cells': list_of(cells, type),
            'wide_problem': 'case when coalesce(' ~ (cells + ['null', 'null']) | join(', ') ~ ') is null then ' ~ no_contributions() ~ ' end',
        },
        'names': list_of(text_literals(columns | map(attribute='feature')), dbt.type_string()),
        'amounts': 'wide_cells',
        'problem': 'wide_problem',
    }) }}
{% endmacro %}


{% macro wide_features() %}
    {{ return('shap_*' if is_demo() else setting('features')) }}
{% endmacro %}


{# The columns that feature_audit_features selects, each with its `feature`. Empty if a listed one is missing. #}
{% macro find_feature_columns(layout) %}
    {% set wanted = wide_features() %}
    {% set with_role = (layout.roles.values() | list + layout.bias_columns) | map(attribute='sql') | list %}
    {% set selected = [] %}

    {% if wanted is string and '*' in wanted %}
        {% set before, _, after = wanted.partition('*') %}
        {% set pattern = '(?is)' ~ modules.re.escape(before) ~ '(.+)' ~ modules.re.escape(after) ~ '$' %}
        {# The row numbers that pandas and R write are no feature, and neither is a folder's partition. #}
        {% set row_numbers = '(column0+|C0|Unnamed: \\d+|__index_level_\\d+__)$' %}
        {% for column in layout.source.columns if column.sql not in with_role %}
            {% set match = modules.re.match(pattern, column.name) %}
            {% if match and not modules.re.match(row_numbers, column.name) and column.name not in layout.source.folder_keys %}
                {% do selected.append(dict(column, feature=match.group(1))) %}
            {% endif %}
        {% endfor %}
        {{ return(selected) }}
    {% endif %}

    {% set by_name = columns_by_name(layout.source) %}
    {% for name in as_list(wanted) | map('string') %}
        {% set column = find_column(layout.source, by_name, name) %}
        {% if column is none %}
            {{ return([]) }}
        {% elif column.sql not in with_role %}
            {% do selected.append(dict(column, feature=name)) %}
        {% elif column.sql not in layout.bias_columns | map(attribute='sql') %}
            {% do refuse(
                'column ' ~ name ~ ' is both in feature_audit_features and read as a role. '
                ~ 'Turn the role off with feature_audit_columns: {' ~ name | lower ~ ': null}.'
            ) %}
        {% endif %}
    {% endfor %}
    {{ return(selected) }}
{% endmacro %}
