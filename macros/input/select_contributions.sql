{#
    A shape says which `columns` it takes from the log, and may name a macro to `select` from them.
    Together they make `feature_names`, `shape_problem`, and either `feature_values` or, with
    `is_text`, `value_texts`. With `may_repeat`, each row is checked for a feature that appears twice.
#}
{% macro contribution_shape(layout) %}
    {{ return({
        'map': map_shape,
        'record': record_shape,
        'record_list': record_list_shape,
        'text': text_shape,
        'array': array_shape,
        'wide': wide_shape,
        'long': long_shape,
        'nothing': wide_shape,
    }[layout.shape](layout)) }}
{% endmacro %}


{# Whatever the shape, ends in two lists of one length, `feature_names` and `feature_values`, and `contribution_problem`. #}
{% macro select_contributions(shape, relation, scalars) %}
    with shaped as (
        {{ shape.select(relation, scalars) if shape.select else 'select * from ' ~ relation }}
    ),

    numbers as (
        select
            *
            {%- if shape.is_text %},
            {{ list_transform('value_texts', 'item', text_to_number('item')) }} as feature_values
            {%- endif %}
        from shaped
    )

    select
        source_file, predicted_at, loaded_at, unreadable_cell, {{ scalars | join(', ') }},
        feature_names,
        feature_values,
        coalesce(
            shape_problem,
            case when {{ list_length('feature_names') }} > {{ limits().features_per_prediction }}
                then 'it has more features than the limit of {{ limits().features_per_prediction }}. Log only the largest'
            end
            {%- if shape.is_text %},
            case when {{ list_count('feature_values') }} < {{ list_count('value_texts') }} then {{ unreadable_value() }} end
            {%- endif %}
            {%- if shape.may_repeat %},
            case when {{ has_repeats('feature_names') }} then {{ repeated_feature() }} end
            {%- endif %}
        ) as contribution_problem
    from numbers
{% endmacro %}


{% macro unreadable_value() -%}
    {%- set unreadable = list_filter(
        list_entries('feature_names', 'value_texts', dbt.type_string()),
        'e',
        text_to_number('e.amount') ~ ' is null and lower(trim(e.amount)) not in (' ~ blank_spellings() ~ ')'
    ) -%}
    {%- set message -%}
        'the contribution of "' || bad.name || '" is "' || substr(bad.amount, 1, 60)
        || '", not one number. Correct it or leave that column out. A multiclass model needs one binary log per class'
    {%- endset -%}
    {{ list_item(list_transform(unreadable, 'bad', message), 1) }}
{%- endmacro %}


{# Hashes are quicker to compare than text. #}
{% macro has_repeats(names) -%}
    {{ list_length(list_distinct(list_transform(names, 'item', fast_hash(['item'])))) }} < {{ list_length(names) }}
{%- endmacro %}


{% macro repeated_feature() -%}
    {%- set sorted = list_sort('feature_names') -%}
    {%- set neighbours = list_entries(sorted, list_concat(list_of(['null'], dbt.type_string()), sorted), dbt.type_string()) -%}
    {%- set message -%}
        'the feature "' || twice.name || '" appears twice. Log one contribution per feature and prediction'
    {%- endset -%}
    {{ list_item(list_transform(list_filter(neighbours, 'e', 'e.name = e.amount'), 'twice', message), 1) }}
{%- endmacro %}


{% macro no_contributions() %}{{ return("'it has no contributions. Fill them in, or leave the row out'") }}{% endmacro %}
