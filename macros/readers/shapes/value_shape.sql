{#
    The features' raw values, or none where the log has none. They become three lists of one length: `names`, and for
    each either one of `numbers` or one of `texts`. Like a contribution's shape, they are made of the log's own `columns`.
#}
{% macro value_shape(layout) %}
    {% if not layout.source.columns %}
        {{ return(none) }}
    {% elif value_pattern() is not none %}
        {{ return(values_in_columns(find_value_columns(layout), layout)) }}
    {% elif 'value_map' in layout.roles %}
        {{ return(values_in_one_column(layout, layout.roles.value_map)) }}
    {% elif layout.shape == 'long' and 'feature_value' in layout.roles %}
        {% set column = layout.roles.feature_value %}
        {% set is_number = column.kind in ['integer', 'number'] %}
        {{ return({'columns': {
            'logged_number': read_number(column if is_number else none),
            'logged_text': with_decimal_point(layout, read_text(none if is_number else column)),
        }}) }}
    {% elif layout.shape == 'lists' and 'feature_value' in layout.roles %}
        {{ return(values_in_one_column(layout, layout.roles.feature_value)) }}
    {% elif layout.shape in ['record_list', 'lists'] and layout.nested %}
        {{ return(values_beside_contributions(layout)) }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{% macro value_pattern() %}{{ return('*' if is_demo() else setting('values')) }}{% endmacro %}


{# The columns that feature_audit_values selects, each with its `feature`. #}
{% macro find_value_columns(layout) %}
    {% set features = layout.get('feature_columns', []) | map(attribute='feature') | list + setting_list('feature_names') %}
    {% set selected = [] %}
    {% if features %}
        {% set by_name = columns_by_name(layout.source) %}
        {% for feature in (features + setting('groups') | list) | map('string') | unique(case_sensitive=true) %}
            {% set column = find_column(layout.source, by_name, value_pattern().replace('*', feature)) %}
            {% do selected.append(dict(column, feature=feature)) if column %}
        {% endfor %}
    {% else %}
        {% set with_role = (layout.roles.values() | list + layout.bias_columns) | map(attribute='name') | list %}
        {% for column in layout.source.columns if column.name not in with_role and match_pattern(value_pattern(), column.name) %}
            {% do selected.append(dict(column, feature=match_pattern(value_pattern(), column.name))) %}
        {% endfor %}
    {% endif %}

    {% set contributions = dict.fromkeys(layout.get('feature_columns', []) | map(attribute='sql')) %}
    {% for column in selected if column.sql in contributions %}
        {% do refuse('column ' ~ column.name ~ ' is read both as a contribution and as a raw value. Correct feature_audit_values.') %}
    {% endfor %}
    {% if layout.shape == 'long' %}
        {% do refuse('feature_audit_values is for a row per prediction. For long rows, set feature_audit_columns: {feature_value: COLUMN}.') %}
    {% endif %}
    {% do refuse_missing(layout.source, 'column for feature_audit_values (' ~ value_pattern() ~ '). Correct that setting.') if not selected %}
    {{ return(selected) }}
{% endmacro %}


{% macro values_in_columns(columns, layout) %}
    {% set kinds, names, numbers, texts, double = {}, [], [], [], double_type() %}
    {% for column in columns %}
        {% do kinds.update({column.type: type_kind(column.type)}) if column.type not in kinds %}
        {% if kinds[column.type] not in ['map', 'record', 'record_list', 'list'] %}
            {% set is_number = kinds[column.type] in ['integer', 'number'] %}
            {% do names.append(column.feature) %}
            {% do numbers.append('cast(' ~ (column.sql if is_number else 'null') ~ ' as ' ~ double ~ ')') %}
            {% do texts.append('null' if is_number else 'cast(' ~ column.sql ~ ' as ' ~ dbt.type_string() ~ ')') %}
        {% endif %}
    {% endfor %}
    {% set point = with_decimal_point(layout, 'item') %}
    {{ return({
        'columns': {
            'logged_numbers': list_of(numbers if 'null' in texts else [], 'double'),
            'logged_texts': list_of(texts if texts | reject('==', 'null') | list else [], dbt.type_string()),
        },
        'names': list_of(text_literals(names), dbt.type_string()),
        'numbers': 'logged_numbers',
        'texts': 'logged_texts' if point == 'item' else list_transform('logged_texts', 'item', point),
    }) }}
{% endmacro %}


{# A map, a record, a list of records, a list in the order of the contributions, or any of them as text. #}
{% macro values_in_one_column(layout, column) %}
    {% set column = as_nested(layout.source, dict(column, is_list=true)) %}
    {% set fields = fields_of(layout.source, column) %}
    {% set are_numbers = column.kind in ['map', 'list'] and not column.is_parsed and item_kind(column.type) in ['integer', 'number'] %}
    {% set named = setting_list('feature_names') | map('string') | reject('in', bias_names()) | list %}
    {% set names = list_filter('listed_names', 'item', 'not ' ~ is_bias('item')) if layout.shape in ['lists', 'record_list']
        else list_of(text_literals(named), dbt.type_string()) %}

    {% if column.kind == 'map' %}
        {{ return(values_in_lists(
            {'logged_values': column.sql}, list_cast(map_keys('logged_values'), dbt.type_string()), map_values('logged_values'),
            are_numbers
        )) }}
    {% elif column.kind == 'list' and (named or layout.shape in ['lists', 'record_list']) %}
        {% set fitting = 'case when ' ~ list_length('logged_values') ~ ' = ' ~ list_length(names) ~ ' then ' ~ names ~ ' end' %}
        {{ return(values_in_lists({'logged_values': column.sql}, fitting, 'logged_values', are_numbers)) }}
    {% elif is_spark_vector(fields) and named %}
        {# A sparse vector leaves out its zeros. #}
        {% set dense = 'logged_values.' ~ adapter.quote('values') %}
        {% set place = list_position(list_cast('logged_values.indices', 'integer'), 'place - 1') %}
        {% set filled = list_transform(list_places(names), 'place', 'coalesce(' ~ list_item(list_cast(dense, 'double'), place) ~ ', 0e0)') %}
        {{ return(values_in_lists(
            {'logged_values': column.sql}, names,
            'case when logged_values.indices is null then ' ~ list_cast(dense, 'double') ~ ' else ' ~ filled ~ ' end', true
        )) }}
    {% elif column.kind == 'record' %}
        {{ return(values_in_columns(fields_as_columns(layout.source, column, fields), layout)) }}
    {% elif column.kind == 'record_list' and fields | length == 2 %}
        {{ return(values_in_records(column, *fields)) }}
    {% elif column.kind == 'text' %}
        {{ return(dict(
            values_in_lists({'value_text': read_text(column)}, 'value_text_names', 'value_text_items', false), is_text=true
        )) }}
    {% endif %}
    {% do refuse(
        'column ' ~ column.name ~ ' of ' ~ layout.source.name ~ ' does not say which feature each value belongs to. Log a map, or '
        ~ 'turn it off with feature_audit_columns: {value_map: null}.'
    ) %}
{% endmacro %}


{# A field of the contributions' own records, or a third list in their record. #}
{% macro values_beside_contributions(layout) %}
    {% set column, given = layout.nested, setting('columns').get('feature_value', false) %}
    {% set fields = fields_of(layout.source, column) %}
    {% set plain = fields | selectattr('kind', '==', 'list') | list if layout.shape == 'lists'
        else fields | rejectattr('kind', 'in', ['map', 'record', 'record_list', 'list']) | list %}
    {% set name = pick_field(column, plain, 'feature') %}
    {% set amount = none if fields | selectattr('kind', '==', 'record_list') | list else pick_field(column, plain, 'contribution') %}
    {% set found = [] %}
    {% for field in plain if field not in [name, amount] and given is not none %}
        {% do found.append(field) if (field.name == given if given else modules.re.match('(?i)(feature|raw|actual)?[_ ]?values?$', field.name)) %}
    {% endfor %}
    {% if found | length != 1 %}
        {% do refuse('the records of column ' ~ column.name ~ ' have no field ' ~ given ~ ' for feature_value. Correct the name.') if given %}
        {{ return(none) }}
    {% elif layout.shape == 'lists' %}
        {{ return(values_in_one_column(layout, dict(found[0], sql=column.sql ~ '.' ~ found[0].sql, is_parsed=column.is_parsed))) }}
    {% endif %}
    {{ return(values_in_records(column, name, found[0])) }}
{% endmacro %}


{% macro values_in_records(column, name, value) %}
    {{ return(values_in_lists(
        {'logged_values': column.sql},
        list_transform('logged_values', 'item', to_text(logged_field('item', name))),
        list_transform('logged_values', 'item', logged_field('item', value)),
        value.kind in ['integer', 'number'] and not column.is_parsed
    )) }}
{% endmacro %}


{% macro values_in_lists(columns, names, items, are_numbers) %}
    {{ return({
        'columns': columns,
        'names': names,
        'numbers': list_cast(items, 'double') if are_numbers else list_of([], 'double'),
        'texts': list_of([], dbt.type_string()) if are_numbers else list_cast(items, dbt.type_string()),
    }) }}
{% endmacro %}


{# 1,250 is one and a quarter only in a log whose contributions have a decimal comma. #}
{% macro with_decimal_point(layout, text) %}
    {% set cells = [] %}
    {% for column in (layout.feature_columns or [layout.roles.contribution] | select | list)[:5] if type_kind(column.type) == 'text' %}
        {% do cells.append(regex_matches(to_text(column.sql), '^\\W*\\d+,\\d+\\s*$')) %}
    {% endfor %}
    {% if cells and query_rows('select 1 from ' ~ sample_of(layout.source) ~ ' where ' ~ cells | join(' or ') ~ ' limit 1') %}
        {{ return(regex_replace(regex_replace(text, '^(\\W*\\d{1,3})\\.(\\d{3})(,\\d+)?$', '\\1\\2\\3'), '^(\\W*\\d+),(\\d[\\deE+-]*)$', '\\1.\\2')) }}
    {% endif %}
    {{ return(text) }}
{% endmacro %}


{# The columns that carry raw values through a staging view, or none. #}
{% macro value_columns(relation) %}
    {% set names = describe_columns(relation) | map(attribute='name') if model.resource_type == 'model' else [] %}
    {{ return(names | select('in', [
        'value_names', 'value_numbers', 'value_texts', 'are_values_in_order', 'unlisted_places', 'logged_number', 'logged_text',
    ]) | list) }}
{% endmacro %}
