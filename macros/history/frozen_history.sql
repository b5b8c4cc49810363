{# Slices that start before this many days after the freeze date. The demo's dates are made up, and never freeze. #}
{% macro starts_before_freeze(slice_start, days_later=0) -%}
    {%- if setting('freeze_after_days') is none or is_demo() -%}
        false
    {%- else -%}
        {%- set age = modules.datetime.timedelta(days=setting('freeze_after_days') | int - days_later) -%}
        coalesce({{ slice_start }} < {{ time_literal((run_started_at - age).strftime('%Y-%m-%d 00:00:00')) }}, false)
    {%- endif -%}
{%- endmacro %}


{# Runs on the plan, before any scan. #}
{% macro protect_frozen_history() %}
    {% set current = fromjson(scan_settings()) %}
    {% for settings, format_version, last_slice, late_rows, late_member in query_rows(
        'select settings, format_version, max(slice_start), sum(late_row_count), min(late_member) from ' ~ this
        ~ ' where is_frozen group by settings, format_version'
    ) %}
        {% set changes = [] %}
        {% for name, value in fromjson(settings).items() if current.get(name) != value %}
            {% do changes.append('feature_audit_' ~ name ~ ' = ' ~ tojson(value)) %}
        {% endfor %}
        {% if format_version != history_format_version() %}
            {% do refuse('frozen history has format ' ~ format_version ~ ', which this release cannot read. Upgrade feature_audit.') %}
        {% elif changes %}
            {% do refuse(
                'frozen history up to ' ~ last_slice ~ ' was computed with ' ~ changes | join(' and ') ~ ', and its logs '
                ~ 'have expired. Restore the setting, build into another database or schema, or give that history up '
                ~ 'with `dbt run-operation feature_audit.forget_history`.'
            ) %}
        {% elif late_member %}
            {% do refuse(
                'model ' ~ late_member ~ ' is new on a frozen day whose other logs have expired, so it cannot be added there. '
                ~ 'Give it a later predicted_at, or build it into another database or schema.'
            ) %}
        {% elif late_rows %}
            {% do log(
                'feature_audit: ' ~ late_rows ~ ' rows or labels arrived after their period froze, and are not counted. '
                ~ 'Raise feature_audit_freeze_after_days to wait longer.', info=true
            ) %}
        {% endif %}
    {% endfor %}
{% endmacro %}


{# Discards all stored statistics, frozen or not. The next run rebuilds from the logs that still exist. #}
{% macro forget_history() %}
    {% for name in ['int_feature_audit__accepted_batches', 'int_feature_audit__statistics'] %}
        {% set relation = feature_audit.stored_table(name) %}
        {% if relation is not none %}
            {% do adapter.drop_relation(relation) %}
        {% endif %}
    {% endfor %}
{% endmacro %}
