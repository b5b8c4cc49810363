{{ config(materialized='ephemeral') }}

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
            {{ list_transform(list_entries('parents', 'feature_names', dbt.type_string()), 'e', 'coalesce(e.name, e.amount)') }}
                as names
        from with_parents

    ),

    -- NaN and infinities stay apart under the parent's name, to be counted and left out.
    split as (

        select
            *,
            {{ list_filter(
                list_entries('parents', 'feature_contributions'), 'e', 'e.name is not null and ' ~ is_finite('e.amount')
            ) }} as members,
            {{ list_filter(
                list_entries('names', 'feature_contributions'),
                'e', 'e.name not in (' ~ parents | join(', ') ~ ') or not ' ~ is_finite('e.amount')
            ) }} as others
        from renamed

    )

    {%- set sums, class_sums = [], [] %}
    {%- for parent in parents %}
        {%- set amount = 'case when e.name = ' ~ parent ~ ' then e.amount end' %}
        {%- do sums.append(list_sum(list_transform('members', 'e', amount))) %}
        {%- do class_sums.append(list_sum(list_transform(list_entries('parents', 'amounts'), 'e', amount))) %}
    {%- endfor %}

    select
        *,
        {% if task().explains_each_class -%}
            {{ list_transform('class_contributions', 'amounts', list_concat(
                list_transform(list_filter(list_entries('parents', 'amounts'), 'e', 'e.name is null'), 'e', 'e.amount'),
                list_of(class_sums, 'double')
            )) }} as grouped_class_contributions,
        {%- endif %}
        {{ list_concat(list_transform('others', 'e', 'e.name'), list_of(parents, dbt.type_string())) }} as grouped_names,
        {{ list_concat(list_transform('others', 'e', 'e.amount'), list_of(sums, 'double')) }} as grouped_contributions
    from split

{%- else %}

    select
        *,
        {{ 'class_contributions as grouped_class_contributions,' if task().explains_each_class }}
        feature_names as grouped_names,
        feature_contributions as grouped_contributions
    from log_rows

{%- endif %}
