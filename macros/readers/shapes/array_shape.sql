{# A bare array, native or as text, named by feature_audit_feature_names. One extra value at its end is the bias. #}
{% macro array_shape(layout) %}
    {% set array = layout.roles.contribution_map %}
    {% set names = setting_list('feature_names') %}
    {% if modules.re.search('(?i)\\]\\[\\d*\\]$|^array[(<]array', array.type) %}
        {% do refuse(
            'column ' ~ array.name ~ ' of ' ~ layout.source.name ~ ' holds an array of arrays, as a multiclass model '
            ~ 'gives. Only binary classifiers are audited: write one one-vs-rest log per class.'
        ) %}
    {% elif not names %}
        {% do refuse(
            'column ' ~ array.name ~ ' of ' ~ layout.source.name ~ ' is a bare array. '
            ~ 'Set feature_audit_feature_names to the names of its values, in order.'
        ) %}
    {% endif %}

    {% set is_text = array.kind == 'text' or modules.re.search('(?i)varchar|string', array.type) is not none %}
    {% set items = array.sql %}
    {% if array.kind == 'text' %}
        {# Without its closing bracket the text was cut short, and is kept whole so that it is refused. #}
        {% set inside = regex_replace(read_text(array), '(?s)^[\\[{(]\\s*(.*?)\\s*[\\]})]$', '\\1') %}
        {% set bare = regex_replace(inside, 'np\\.float\\d+\\(([^()]*)\\)|"', '\\1') %}
        {% set items = 'split(' ~ regex_replace(bare, '\\s*[,;]\\s*|\\s+', ',') ~ ", ',')" %}
    {% endif %}
    {% set problem -%}
        case
            when array_items is null then {{ no_contributions() }}
            when {{ list_length('array_items') }} not in ({{ names | length }}, {{ names | length + 1 }})
                then 'its array has ' || {{ to_text(list_length('array_items')) }}
                    || ' values, but feature_audit_feature_names has {{ names | length }} names. Give one name per value. '
                    || 'A multiclass model needs one binary log per class'
        end
    {%- endset %}
    {{ return({
        'is_text': is_text,
        'columns': {'array_items': list_cast(items, dbt.type_string() if is_text else 'double')},
        'names': list_of(text_literals(names + bias_names()[:1]), dbt.type_string()),
        'amounts': list_resize('array_items', names | length + 1),
        'problem': problem,
    }) }}
{% endmacro %}
