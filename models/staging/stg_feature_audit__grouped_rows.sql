{{ config(materialized='ephemeral') }}

{%- set parents = text_literals(setting('groups')) %}

with log_rows as (

    select * from {{ ref('stg_feature_audit__deduplicated_rows') }}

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

    {%- set sums = [] %}
    {%- for parent in parents %}
        {%- do sums.append(list_sum(list_transform('members', 'e', 'case when e.name = ' ~ parent ~ ' then e.amount end'))) %}
    {%- endfor %}

    select
        *,
        {{ list_concat(list_transform('others', 'e', 'e.name'), list_of(parents, dbt.type_string())) }} as grouped_names,
        {{ list_concat(list_transform('others', 'e', 'e.amount'), list_of(sums, 'double')) }} as grouped_contributions
    from split

{%- else %}

    select
        *,
        feature_names as grouped_names,
        feature_contributions as grouped_contributions
    from log_rows

{%- endif %}
