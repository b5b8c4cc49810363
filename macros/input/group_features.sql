{# The parent that feature_audit_groups gives a feature, or NULL. A listed name beats a pattern, and a longer pattern a shorter. #}
{% macro parent_feature(name) -%}
    {%- set listed, patterns = [], [] -%}
    {%- for parent, members in setting('groups').items() -%}
        {%- do listed.append([parent, text_literals([parent] + as_list(members)) | join(', ')]) -%}
        {%- for member in as_list(members) if member is string and '*' in member -%}
            {%- set like = member.replace('!', '!!').replace('%', '!%').replace('_', '!_').replace('*', '%') -%}
            {%- do patterns.append([-(member | length), like, parent | string]) -%}
        {%- endfor -%}
    {%- endfor -%}
    case
        when {{ name }} is null then null
        {%- for parent, members in listed %}
        when {{ name }} in ({{ members }}) then {{ text_literal(parent) }}
        {%- endfor %}
        {%- for _, like, parent in patterns | sort %}
        when {{ name }} like {{ text_literal(like) }} escape '!' and not {{ is_bias(name) }} then {{ text_literal(parent) }}
        {%- endfor %}
    end
{%- endmacro %}


{# Selects `*` with `grouped_names` and `grouped_values`, in which the members of each group are summed. #}
{% macro select_grouped_features(relation) %}
    {%- set parents = text_literals(setting('groups')) -%}
    {%- if not parents -%}
    select *, feature_names as grouped_names, feature_values as grouped_values
    from {{ relation }}
    {%- else -%}
    with with_parents as (
        select *, {{ list_transform('feature_names', 'item', parent_feature('item')) }} as parents
        from {{ relation }}
    ),

    {# NaN and infinities stay apart under the parent's name, to be counted and left out. #}
    {%- set is_summed = 'e.name is not null and ' ~ is_finite('e.amount') -%}
    split as (
        select
            *,
            {{ list_filter(list_entries('parents', 'feature_values'), 'e', is_summed) }} as members,
            {{ list_filter(
                list_entries(list_transform(list_entries('parents', 'feature_names', dbt.type_string()), 'e', 'coalesce(e.name, e.amount)'), 'feature_values'),
                'e',
                'e.name not in (' ~ parents | join(', ') ~ ') or not ' ~ is_finite('e.amount')
            ) }} as others
        from with_parents
    )

    {%- set sums = [] -%}
    {%- for parent in parents -%}
        {%- do sums.append(list_sum(list_transform('members', 'e', 'case when e.name = ' ~ parent ~ ' then e.amount end'))) -%}
    {%- endfor %}

    select
        *,
        {{ list_concat(list_transform('others', 'e', 'e.name'), list_of(parents, dbt.type_string())) }} as grouped_names,
        {{ list_concat(list_transform('others', 'e', 'e.amount'), list_of(sums, 'double')) }} as grouped_values
    from split
    {%- endif %}
{% endmacro %}
