{# One row per contribution. It has no lists until stg_feature_audit__gathered_rows makes them. #}
{% macro long_shape(layout) %}
    {% set value = layout.roles.contribution %}
    {# In a CSV, spaces around a name are padding, as they are in its header. #}
    {% set feature = read_text(layout.roles.feature) if layout.source.format == 'csv' else to_text(layout.roles.feature.sql) %}
    {{ return({'columns': {
        'feature': feature,
        'contribution': read_number(value),
        'contribution_problem':
            to_text('null') if value.kind in ['integer', 'number'] else unreadable_contribution(feature, to_text(value.sql)),
    }}) }}
{% endmacro %}


{% macro has_long_rows(relation) %}{{ return('feature' in describe_columns(relation) | map(attribute='name')) }}{% endmacro %}


{# Sorts records by `name`, the time `loaded` and their other fields. Not every engine can, so each becomes a text that ends in its place. #}
{% macro by_name_and_load(list, fields) -%}
    {%- set name, loaded = entry_at(list, 'place') -%}
    {%- set contents = [] -%}
    {%- for part, (_, type) in fields.items() -%}
        {%- do contents.append('coalesce(' ~ to_text(field('(' ~ list_item(list, 'place') ~ ').' ~ part, type)) ~ ", ' ')") -%}
    {%- endfor -%}
    {%- set key = to_text('length(' ~ name ~ ')') ~ " || ' ' || " ~ name ~ ' || ' ~ to_text(loaded) ~ " || ' ' || "
        ~ contents | join(' || ') ~ " || ' ' || " ~ to_text('100000000 + place') -%}
    {{ list_transform(
        list_sort(list_transform(list_places(list), 'place', key)), 'sorted', list_item(list, 'cast(' ~ text_end('sorted', 8) ~ ' as integer)')
    ) }}
{%- endmacro %}


{# Of such a sorted list, each name's last record, and with `ties` the one before if it was loaded with it: a contradiction. #}
{% macro latest_loads(list, ties) -%}
    {%- set name, loaded = entry_at(list, 'place') -%}
    {%- set next_name, next_loaded = entry_at(list, 'place + 1') -%}
    {%- set is_latest = 'coalesce(' ~ next_name ~ ' != ' ~ name ~ ', true) or (' ~ ties | lower ~ ' and ' ~ next_loaded ~ ' = ' ~ loaded
        ~ ' and coalesce(' ~ entry_at(list, 'place + 2')[0] ~ ' != ' ~ name ~ ', true))' -%}
    {{ list_transform(list_filter(list_places(list), 'place', is_latest), 'kept', list_item(list, 'kept')) }}
{%- endmacro %}


{% macro entry_at(list, place) %}
    {% set entry = '(' ~ list_item(list, place) ~ ')' %}
    {{ return([field(entry ~ '.name'), field(entry ~ '.loaded', utc_type())]) }}
{% endmacro %}
