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
