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
    {% set type = dbt.type_string() if is_text else double_type() %}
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


{# A pattern takes every column that fits it, so their values say which are no features, and which roles are. #}
{% macro wide_layout(layout) %}
    {% set columns = find_feature_columns(layout) %}
    {% if wide_features() != '*' %}
        {{ return({'shape': 'wide', 'feature_columns': columns}) }}
    {% endif %}
    {% set doubtful = [] %}
    {% for role in optional_keys() if role in layout.roles and role not in setting('columns') %}
        {% do doubtful.append(dict(layout.roles[role], feature=layout.roles[role].name)) %}
    {% endfor %}
    {% for name, values in (profile_values(layout, wide_shape(dict(layout, feature_columns=doubtful))) if doubtful else {}).items() %}
        {% do columns.extend(doubtful | selectattr('feature', '==', name)) if values.least < 0 and not values.is_whole %}
    {% endfor %}

    {% set profiles = profile_values(layout, wide_shape(dict(layout, feature_columns=columns))) %}
    {% set has_fractions = profiles.values() | rejectattr('is_whole') | list %}
    {% set features, constants = [], [] %}
    {% for column in columns %}
        {% set values = profiles.get(column.feature) %}
        {% if values and has_fractions and (values.least > 1000 or values.is_whole and (
            values.least >= 0 and values.greatest >= 10 or values.count >= 20 and not values.is_constant
        )) %}
            {% do tell('leaving out column ' ~ column.name ~ ', which holds ids, times, counts or flags') %}
        {% else %}
            {% do features.append(column) %}
        {% endif %}
    {% endfor %}

    {% set strays = find_stray_columns(dict(layout, feature_columns=features), profiles) %}
    {% do refuse(
        layout.source.name ~ ': feature_audit_features takes column ' ~ strays | join(' and ') ~ ', but only the other columns '
        ~ 'explain the predictions. If it has a role, name it in feature_audit_columns. Otherwise list the features in '
        ~ 'feature_audit_features.'
    ) if strays %}

    {# A constant is the bias if the rows add up with it alone. A stuck feature would leave the real bias missing. #}
    {% set profiles = profiles if features | length == columns | length
        else profile_values(layout, wide_shape(dict(layout, feature_columns=features))) %}
    {% for column in features if not layout.bias_columns and column.feature in profiles %}
        {% set values = profiles[column.feature] %}
        {% do constants.append(dict(column, kind=type_kind(column.type))) if values.is_constant and values.adds_up and not values.is_zero %}
    {% endfor %}
    {% set bias = constants if constants | length == 1 else [] %}
    {{ return({
        'shape': 'wide',
        'feature_columns': features | rejectattr('sql', 'in', bias | map(attribute='sql') | list) | list,
        'bias_columns': layout.bias_columns + bias,
    }) }}
{% endmacro %}


{# What the pattern's * stands for in this name, or none. #}
{% macro match_pattern(pattern, name) %}
    {% set before, _, after = pattern.partition('*') %}
    {% set match = modules.re.match('(?is)' ~ modules.re.escape(before) ~ '(.+)' ~ modules.re.escape(after) ~ '$', name) %}
    {{ return(match.group(1) if match else none) }}
{% endmacro %}


{# With a probability, the gate finds one stray column in all rows. Several show together, by never being negative. #}
{% macro find_stray_columns(layout, profiles) %}
    {% if 'probability' not in layout.roles %}
        {{ return(find_spoilers_of_order(layout, wide_shape(layout))) }}
    {% endif %}
    {% set suspects = [] %}
    {% for column in layout.feature_columns if column.feature in profiles %}
        {% do suspects.append(column.feature) if profiles[column.feature].least >= 0 and not profiles[column.feature].is_constant %}
    {% endfor %}
    {% set others = layout.feature_columns | rejectattr('feature', 'in', suspects) | list %}
    {% set with_them = unexplained_share(layout, wide_shape(layout)) if suspects[1:] and others else none %}
    {% set without = unexplained_share(layout, wide_shape(dict(layout, feature_columns=others))) if (with_them or 0) > 1e-4 else none %}
    {{ return(suspects if without is not none and without < with_them / 20 else []) }}
{% endmacro %}


{# The columns that feature_audit_features selects, each with its `feature`. Empty if a listed one is missing. #}
{% macro find_feature_columns(layout) %}
    {% set wanted = wide_features() %}
    {% set with_role = (layout.roles.values() | list + layout.bias_columns) | map(attribute='name') | list %}
    {% set selected = [] %}

    {% if wanted is string and '*' in wanted %}
        {# The row numbers that pandas and R write are no feature, and neither is a folder's partition. #}
        {% set row_numbers = '(column0+|C0|Unnamed: \\d+|__index_level_\\d+__)$' %}
        {% for column in layout.source.columns if column.name not in with_role %}
            {% set feature = match_pattern(wanted, column.name) %}
            {% set is_value = (value_pattern() or '') | length > wanted | length and match_pattern(value_pattern(), column.name) %}
            {% if feature and not is_value and not modules.re.match(row_numbers, column.name) and column.name not in layout.source.folder_keys %}
                {% do selected.append(dict(column, feature=feature)) %}
            {% endif %}
        {% endfor %}
        {{ return(selected) }}
    {% endif %}

    {% set by_name = columns_by_name(layout.source) %}
    {% for name in as_list(wanted) | map('string') %}
        {% set column = find_column(layout.source, by_name, name) %}
        {% if column is none %}
            {{ return([]) }}
        {% elif column.name not in with_role or (name | lower in optional_keys() and name | lower not in setting('columns')) %}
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
