{# The shape of a contribution_map, by its type and its fields. #}
{% macro nested_layout(source, column) %}
    {% set column = as_nested(source, column) %}
    {% set fields = fields_of(source, column) %}
    {% set lists = fields | selectattr('kind', '==', 'list') | list %}
    {% if column.kind == 'list' or (column.kind == 'text' and setting('feature_names') is not none) or is_spark_vector(fields) %}
        {{ return({'shape': 'array', 'nested': column}) }}
    {% elif column.kind == 'record' and lists | length > 1 and lists | selectattr('holds_text') | list %}
        {% set picked = [] %}
        {% for role in ['feature', 'contribution'] %}
            {% set field = pick_field(column, lists, role) %}
            {% do picked.append(dict(field, sql=column.sql ~ '.' ~ field.sql)) %}
        {% endfor %}
        {{ return({'shape': 'lists', 'lists': picked, 'nested': column}) }}
    {% elif column.kind == 'record' %}
        {{ return({'shape': 'wide', 'feature_columns': fields_as_columns(source, column, fields)}) }}
    {% endif %}
    {{ return({'shape': column.kind if column.kind in ['map', 'record_list'] else 'text', 'nested': column}) }}
{% endmacro %}


{% macro is_spark_vector(fields) %}{{ return(fields | map(attribute='name') | sort == ['indices', 'size', 'type', 'values']) }}{% endmacro %}


{# A field per feature, as pandas saves a column of dicts. #}
{% macro fields_as_columns(source, column, fields) %}
    {% set columns = [] %}
    {% for field in restore_names(source, fields) %}
        {% do columns.append(dict(field, feature=field.name, sql=column.sql ~ '.' ~ field.sql)) %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}


{% macro fields_of(source, column) %}
    {% set fields, kinds = [], {} %}
    {% for field in (describe_fields(source.relation, dict(column, sql=column.typed_sql or column.sql)) if 'record' in column.kind else []) %}
        {% do kinds.update({field.type: type_kind(field.type)}) if field.type not in kinds %}
        {% do fields.append(dict(field, kind=kinds[field.type], holds_text=holds_text(field.type))) %}
    {% endfor %}
    {{ return(fields) }}
{% endmacro %}


{# The field that plays a role: the one named in the settings, the only one of its type, or the only one so called. #}
{% macro pick_field(column, fields, role) %}
    {% set given = setting('columns').get(role) %}
    {% set called = {
        'feature': '(?i)(?!.*val).*(feature|name|column|variable|term|key)',
        'contribution': '(?i).*(shap|contrib|attribut|importance|strength|score|effect|phi)',
    }[role] %}
    {% set derived = '(?i)(.*[^a-z])?(abs|rank|order|pct|percent|std|magnitude)|(?-i:.*[a-z](Abs|Rank|Order|Pct|Percent|Std|Magnitude))' %}
    {% set of_type, others, so_called, telling = [], [], [], [] %}
    {% for field in fields if field.kind != 'boolean' %}
        {% do (of_type if field.holds_text == (role == 'feature') else others).append(field) %}
        {% do so_called.append(field) if modules.re.match(called, field.name) %}
        {% do telling.append(field) if role == 'feature' or not modules.re.match(derived, field.name) %}
    {% endfor %}
    {# Beside a contribution in quotes, or a feature's number, the only field of the right type is the raw value. #}
    {% set is_type_enough = of_type | length == 1 and not (others[1:] and others | select('in', so_called) | list) %}
    {% set likely = (of_type if is_type_enough else of_type | select('in', so_called)) | select('in', telling) %}
    {% set candidates = (fields | selectattr('name', '==', given) if given else likely) | list %}
    {% if candidates | length == 1 %}
        {{ return(candidates[0]) }}
    {% endif %}
    {% do refuse(
        'cannot tell which field in column ' ~ column.name ~ ' of ' ~ log_name() ~ ' is the ' ~ role ~ ': '
        ~ fields | map(attribute='name') | join(', ') ~ '. Name it in feature_audit_columns: {' ~ role ~ ': FIELD}.'
    ) %}
{% endmacro %}


{% macro map_shape(layout) %}
    {% set map = layout.nested %}
    {% set is_text = item_kind(map.type) not in ['integer', 'number'] %}
    {{ return({
        'is_text': is_text,
        'may_repeat': keys_may_repeat('logged_map', map, layout.source),
        'columns': {'logged_map': map.sql},
        'names': list_cast(map_keys('logged_map'), dbt.type_string()),
        'amounts': list_cast(map_values('logged_map'), dbt.type_string() if is_text else 'double'),
        'problem': 'case when logged_map is null then ' ~ no_contributions() ~ ' end',
    }) }}
{% endmacro %}


{# Records with a name and a contribution, or with a record of it for each of two classes. #}
{% macro record_list_shape(layout) %}
    {% set list = layout.nested %}
    {% set fields = fields_of(layout.source, list) %}
    {% set classes = fields | selectattr('kind', '==', 'record_list') | first %}
    {% set name = logged_field('item', pick_field(list, fields | rejectattr('kind', '==', 'record_list') | list, 'feature')) %}
    {% if classes %}
        {% set inner = fields_of(layout.source, dict(classes, sql=list_item(list.typed_sql or list.sql, 1) ~ '.' ~ classes.sql)) %}
        {% set value = pick_field(list, inner, 'contribution') %}
        {% set class = {'kind': 'text', 'sql': 'one.' ~ (inner | rejectattr('name', '==', value.name) | first).sql} %}
        {% set positive = list_filter('item.' ~ classes.sql, 'one', class_is_positive('(' ~ read_class(class) ~ ')')) %}
        {% set amount = list_item(positive, 1) ~ '.' ~ value.sql %}
    {% else %}
        {% set value = pick_field(list, fields, 'contribution') %}
        {% set amount = logged_field('item', value) %}
    {% endif %}
    {% set is_text = list.is_parsed or value.kind not in ['number', 'integer'] %}
    {% set columns = {
        'listed_names': list_transform(list.sql, 'item', to_text(name)),
        'listed_amounts': list_transform(list.sql, 'item', to_text(amount) if is_text else to_double(amount)),
    } %}
    {% set shape = two_lists(columns, is_text) %}
    {% if classes %}
        {% set is_odd = list_length('item.' ~ classes.sql) ~ ' > 2 or ' ~ list_length(positive) ~ ' != 1' %}
        {% do columns.update({'odd_class_count': list_length(list_filter(list.sql, 'item', is_odd))}) %}
        {% do shape.update({'problem': "case when odd_class_count > 0 then 'its values per class are not for two classes, one of them "
            ~ "feature_audit_positive_label' else " ~ shape.problem ~ ' end'}) %}
    {% endif %}
    {{ return(shape) }}
{% endmacro %}


{# A list of names beside a list of contributions. #}
{% macro lists_shape(layout) %}
    {% set names, amounts = layout.lists %}
    {{ return(two_lists({
        'listed_names': list_cast(names.sql, dbt.type_string()), 'listed_amounts': list_cast(amounts.sql, dbt.type_string()),
    }, is_text=true)) }}
{% endmacro %}


{% macro two_lists(columns, is_text) %}
    {% set problem -%}
        case
            when listed_names is null or listed_amounts is null then {{ no_contributions() }}
            when {{ list_count('listed_names') }} != {{ list_length('listed_amounts') }}
                or {{ list_count('listed_names') }} != {{ list_length('listed_names') }}
                then 'its contributions and its feature names differ in number. Give each one name'
        end
    {%- endset %}
    {{ return({
        'is_text': is_text,
        'may_repeat': 'true',
        'columns': columns,
        'names': list_transform('listed_names', 'item', "coalesce(item, '')"),
        'amounts': 'listed_amounts',
        'problem': problem,
    }) }}
{% endmacro %}
