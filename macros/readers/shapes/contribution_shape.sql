{#
    A shape turns the log's own `columns` into two lists of one length: `names`, and `amounts` (text, with `is_text`).
    `problem` says why a row's lists cannot be used. Rows for which `may_repeat` holds are checked for a repeated name.
#}
{% macro contribution_shape(layout) %}
    {{ return({
        'map': map_shape,
        'record_list': record_list_shape,
        'lists': lists_shape,
        'text': text_shape,
        'array': array_shape,
        'wide': wide_shape,
        'long': long_shape,
        'classes': class_shape,
        'nothing': wide_shape,
    }[layout.shape](layout)) }}
{% endmacro %}


{% macro shape_amounts(shape) -%}
    {{ list_transform(shape.amounts, 'item', text_to_number('item')) if shape.is_text else shape.amounts }}
{%- endmacro %}


{% macro no_contributions() %}{{ return("'it has no contributions. Fill them in, or leave the row out'") }}{% endmacro %}


{% macro unreadable_contribution(name, text) -%}
    case when {{ text_to_number(text) }} is null and lower(trim({{ text }})) not in ({{ blank_spellings() }})
        then 'the contribution of "' || {{ name }} || '" is "' || substr({{ text }}, 1, 60)
            || '", not one number. Correct it or leave that column out'
            || case when {{ regex_matches(text, '^[\\[{].*[\\]}]$') }} then
                '. Of two classes, log the positive one, or name it by a path such as contribution_map.1 in '
                || 'feature_audit_columns. For more, set feature_audit_task: multiclass'
            else '' end
    end
{%- endmacro %}


{% macro repeated_feature(names) -%}
    {%- set sorted = list_sort(names) -%}
    {%- set neighbours = list_entries(sorted, list_concat(list_of(['null'], dbt.type_string()), sorted), dbt.type_string()) -%}
    'the feature "' || {{ list_item(list_transform(list_filter(neighbours, 'e', field('e.name') ~ ' = ' ~ field('e.amount')), 'twice', field('twice.name')), 1) }}
    || '" appears twice. Log one contribution per feature and prediction'
{%- endmacro %}
