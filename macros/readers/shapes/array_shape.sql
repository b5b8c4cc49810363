{# A bare array or a Spark ML vector, named by feature_audit_feature_names. One extra value, at either end, is the bias. #}
{% macro array_shape(layout) %}
    {% set names = setting_list('feature_names') | map('string') | list %}
    {% set subject = 'column ' ~ layout.nested.name ~ ' of ' ~ layout.source.name %}
    {% do refuse(subject ~ ' is a bare array. Set feature_audit_feature_names to the names of its values, in order.') if not names %}

    {% set bias_last = named_array(layout, names + bias_names()[:1], [names | length, names | length + 1]) %}
    {% set profiles = profile_values(layout, bias_last) %}
    {% set first, last = profiles.get(names[0]), profiles.get(bias_names()[0]) %}
    {% if first and last and not (first.is_zero and last.is_steady) %}
        {# An unused or stuck feature is steady too. The biases of several models take few values, keep their sign, or vary little. #}
        {% set is_like_biases = first.distinct_count < last.distinct_count and 5 * first.distinct_count <= first.count
            or first.count >= 20 and last.least < 0 < last.greatest
            and (first.least * first.greatest > 0 or 20 * (first.greatest - first.least) < last.greatest - last.least) %}
        {% if first.is_steady and not first.is_zero and (last.is_zero or not last.is_steady) %}
            {{ return(named_array(layout, bias_names()[1:2] + names, [names | length + 1])) }}
        {% elif first.is_steady or is_like_biases %}
            {% do refuse(
                subject ~ ' has one value more than there are names, and the bias may be at either end. '
                ~ 'Put the name bias in its place in feature_audit_feature_names.'
            ) %}
        {% endif %}
    {% endif %}
    {{ return(bias_last) }}
{% endmacro %}


{% macro named_array(layout, names, lengths) %}
    {% set array = layout.nested %}
    {% set is_vector = array.kind in ['record', 'record_list'] %}
    {# SynapseML lists a vector for each class that it explains. #}
    {% set vector = array.sql if array.kind == 'record' else list_item(array.sql, 'greatest(' ~ list_length(array.sql) ~ ', 1)') %}
    {% set is_text = array.is_parsed or not (is_vector or item_kind(array.type) in ['integer', 'number']) %}
    {% set items = vector ~ '.' ~ adapter.quote('values') if is_vector else array.sql %}
    {% if array.kind == 'text' %}
        {# Without its closing bracket the text was cut short, and is kept whole so that it is refused. #}
        {% set inside = regex_replace(read_text(array), '(?s)^[\\[{(]\\s*(.*?)\\s*[\\]})]$', '\\1') %}
        {% set bare = regex_replace(inside, 'np\\.float\\d+\\(([^()]*)\\)|"', '\\1') %}
        {% set items = split_at_commas(regex_replace(bare, '\\s*[,;]\\s*|\\s+', ',')) %}
    {% endif %}
    {% set items = list_cast(items, dbt.type_string() if is_text else 'double') %}
    {% set all_names = list_of(text_literals(names), dbt.type_string()) %}
    {% set size = 'coalesce(' ~ ('array_size, ' if is_vector else '') ~ list_length('array_items') ~ ', 0)' %}
    {% set problem -%}
        case
            when array_items is null then {{ no_contributions() }}
            {% if array.kind == 'record_list' -%}
                when class_count > 2 then 'it has a vector for each of several classes. Log the positive one'
            {%- endif %}
            when {{ size }} not in ({{ lengths | join(', ') }})
                then 'its array has ' || {{ to_text(size) }} || ' values, but feature_audit_feature_names has '
                    || '{{ setting_list("feature_names") | length }} names. Give one name per value. '
                    || 'Of an array per class, name the positive one in feature_audit_columns, as in contribution_map.1'
        end
    {%- endset %}
    {% set shape = {
        'is_text': is_text,
        'columns': {'array_items': items},
        'names': all_names,
        'amounts': list_resize('array_items', names | length),
        'problem': problem,
    } %}
    {% if is_vector %}
        {% do shape.columns.update({
            'array_size': 'cast(' ~ vector ~ '.size as integer)',
            'array_indices': list_cast(vector ~ '.indices', 'integer'),
            'class_count': list_length(array.sql) if array.kind == 'record_list' else '1',
        }) %}
        {% do shape.update({
            'may_repeat': 'array_indices is not null',
            'names': 'coalesce(' ~ list_transform('array_indices', 'i', list_item(all_names, 'i + 1')) ~ ', ' ~ all_names ~ ')',
            'amounts': 'case when array_indices is null then ' ~ shape.amounts ~ ' else array_items end',
        }) %}
    {% endif %}
    {{ return(shape) }}
{% endmacro %}
