{{ config(materialized='ephemeral') }}

{%- set name, amount = field('e.name'), field('e.amount', 'double') %}
{%- set parents = text_literals(setting('groups')) %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__' ~ ('class_lists' if task().explains_each_class else 'deduplicated_rows')) }}

){% if parents %},

    with_parents as (

        select
            *,
            {{ list_transform('feature_names', 'item', parent_feature('item')) }} as parents
        from log_rows

    ),

    renamed as (

        select
            *,
            {{ list_transform(
                list_entries('parents', 'feature_names', dbt.type_string()), 'e', 'coalesce(' ~ name ~ ', ' ~ field('e.amount') ~ ')'
            ) }} as names
        from {{ computed_once('with_parents') }}

    ),

    -- NaN and infinities stay apart under the parent's name, to be counted and left out.
    split as (

        select
            *,
            {{ list_filter(
                list_entries('parents', 'feature_contributions'), 'e', name ~ ' is not null and ' ~ is_finite(amount)
            ) }} as members,
            {{ list_filter(
                list_entries('names', 'feature_contributions'),
                'e', name ~ ' not in (' ~ parents | join(', ') ~ ') or not ' ~ is_finite(amount)
            ) }} as others
        from renamed

    )

    {%- set sums, class_sums = [], [] %}
    {%- set class_entries = list_entries('parents', inner_list('amounts', 'double')) %}
    {%- for parent in parents %}
        {%- set own = 'case when ' ~ name ~ ' = ' ~ parent ~ ' then ' ~ amount ~ ' end' %}
        {%- do sums.append(list_sum(list_transform('members', 'e', own))) %}
        {%- do class_sums.append(list_sum(list_transform(class_entries, 'e', own))) %}
    {%- endfor %}

    select
        *,
        {% if task().explains_each_class -%}
            {{ list_transform('class_contributions', 'amounts', as_item(list_concat(
                list_transform(list_filter(class_entries, 'e', name ~ ' is null'), 'e', amount),
                list_of(class_sums, 'double')
            ))) }} as grouped_class_contributions,
        {%- endif %}
        {{ list_concat(list_transform('others', 'e', name), list_of(parents, dbt.type_string())) }} as grouped_names,
        {{ list_concat(list_transform('others', 'e', amount), list_of(sums, 'double')) }} as grouped_contributions
    from {{ computed_once('split') }}

{%- else %}

    select
        *,
        {{ 'class_contributions as grouped_class_contributions,' if task().explains_each_class }}
        feature_names as grouped_names,
        feature_contributions as grouped_contributions
    from log_rows

{%- endif %}
