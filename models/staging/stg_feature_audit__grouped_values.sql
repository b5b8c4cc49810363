{{ config(materialized='ephemeral') }}

{%- set name, amount = field('e.name'), field('e.amount', 'double') %}
{%- set raw_values = value_columns(ref('stg_feature_audit__gathered_rows')) %}
{%- set parents = text_literals(setting('groups')) if raw_values else [] %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__grouped_rows') }}

){% if parents %},

    -- A member is on (1), off (0), or shows that its group is not one-hot (2).
    flagged as (

        select
            *,
            {{ list_transform('value_names', 'item', parent_feature('item')) }} as value_parents,
            {{ list_transform(list_entries('value_texts', 'value_numbers'), 'e', one_hot_flag(amount, name)) }} as flags
        from log_rows

    ),

    members as (

        select
            *,
            {{ list_filter(list_entries('value_parents', 'flags'), 'e', name ~ ' is not null') }} as member_flags,
            {{ list_transform(list_filter(list_entries('value_names', 'flags'), 'e', amount ~ ' = 1'), 'e', name) }} as on_names
        from flagged

    )

    {%- set names, categories = [], [] %}
    {%- for parent in parents %}
        {%- set on = list_item(list_filter('on_names', 'item', parent_feature('item') ~ ' = ' ~ parent), 1) %}
        {%- set prefix = '^' ~ modules.re.escape((setting('groups') | list)[loop.index0] | string) ~ '[_=: ]+(.)' %}
        {%- set category -%}
            case least(coalesce({{ list_sum(
                list_transform('member_flags', 'e', 'case when ' ~ name ~ ' = ' ~ parent ~ ' then ' ~ amount ~ ' end')
            ) }}, -1), 2)
                when 0 then '(none)' when 1 then {{ regex_replace(on, prefix, '\\1') }} when 2 then '{{ other_label() }}'
            end
        {%- endset %}
        {%- do categories.append(category) %}
        {%- do names.append('case when ' ~ list_position('value_names', parent) ~ ' is null then ' ~ parent ~ ' end') %}
    {%- endfor %}

    -- A group's value is its own where the log has one, and otherwise the member that is on.
    select
        *,
        case when value_names is not null then {{ list_concat(list_of(names, dbt.type_string()), list_transform(
            list_entries('value_names', 'value_parents', dbt.type_string()),
            'e', 'case when coalesce(' ~ field('e.amount') ~ ' = ' ~ name ~ ', true) then ' ~ name ~ ' end'
        )) }} end as grouped_value_names,
        {{ list_concat(list_of(['null'] * parents | length, 'double'), 'value_numbers') }} as grouped_value_numbers,
        {{ list_concat(list_of(categories, dbt.type_string()), 'value_texts') }} as grouped_value_texts
    from {{ computed_once('members') }}

{%- else %}

    select
        {% for column in raw_values -%}
            {{ column }} as grouped_{{ column }},
        {% endfor -%}
        *
    from log_rows

{%- endif %}
