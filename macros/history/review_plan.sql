{# Runs before the scan: refuses what would harm the history, and says what is about to happen to it. #}
{% macro review_plan() %}
    {% set plan, stored = ref('int_feature_audit__planned_batches'), ref('int_feature_audit__stored_batches') %}
    {% if is_demo() and query_rows('select 1 from ' ~ stored ~ ' where not is_demo limit 1') %}
        {% do refuse(
            'this database holds the audit of your own log, which the demo would replace. Name your log in '
            ~ 'feature_audit_path or feature_audit_relation, or build the demo elsewhere with FEATURE_AUDIT_DB=demo.duckdb.'
        ) %}
    {% endif %}

    {% set current = dict({'task': 'binary'}, **fromjson(scan_settings())) %}
    {% for settings, is_kept, last_day in query_rows(
        'select settings, is_kept, cast(max(slice_start) as date) from ' ~ plan ~ ' where row_count > 0 group by 1, 2 order by 2'
    ) %}
        {% set changes = [] %}
        {% for name, value in dict({'task': 'binary'}, **fromjson(settings)).items() if current.get(name) != value %}
            {% do changes.append('feature_audit_' ~ name ~ ' = ' ~ tojson(value)) %}
        {% endfor %}
        {% do refuse(
            'frozen history up to ' ~ last_day ~ ' was computed with ' ~ changes | join(' and ') ~ ', and its logs '
            ~ 'have expired. Restore the setting, build into another database or schema, or give that history up with '
            ~ "`dbt run-operation feature_audit.forget_history --args '{last_day: " ~ last_day ~ "}'`."
            if is_kept else 'the models before this one were built with ' ~ changes | join(' and ') ~ '. Select them too.'
        ) if changes %}
    {% endfor %}

    {% for days, first_day, last_day, late, changed, expired in query_rows(
        'select count(distinct day_start), cast(min(day_start) as date), cast(max(day_start) as date), sum(late), is_changed, sum(expired)'
        ~ ' from (select distinct model_name, model_version, dataset, day_start, day_late_row_count as late, is_day_changed as is_changed,'
        ~ ' day_newly_expired_row_count as expired from ' ~ plan ~ ') as days where is_changed or expired > 0 group by is_changed'
    ) %}
        {% set span = ' (' ~ first_day ~ (' to ' ~ last_day if days > 1 else '') ~ ')' %}
        {% do tell(
            'the log of ' ~ days ~ ' frozen days' ~ span ~ ' differs from what was frozen, and the frozen statistics stay. '
            ~ ('At least ' ~ late ~ ' rows or labels came late, and are not counted. ' if late else 'Rows or labels changed or expired. ')
            ~ 'Raise feature_audit_freeze_after_days to wait longer.'
            if changed else
            expired ~ ' rows of ' ~ days ~ ' days' ~ span ~ ' have expired or were deleted from the log, and so leave the history. '
            ~ 'Set feature_audit_freeze_after_days below the retention of your logs to keep old days.'
        ) %}
    {% endfor %}
{% endmacro %}


{# The gate. `dbt retry` starts at the model that failed, so it finds the problems of an earlier read of the log. #}
{% macro refuse_bad_input() %}
    {% set problems = query_rows(
        'select message, run_id from ' ~ ref('int_feature_audit__problems') ~ ' order by priority, message limit 5'
    ) %}
    {% if problems and problems[0][1] != invocation_id %}
        {% do refuse('an earlier run refused the log, and this one has not read it again. Use `dbt run` or `dbt build`, not `dbt retry`.') %}
    {% elif problems %}
        {% do refuse('the log was refused, and the marts are unchanged.\n- ' ~ problems | map('first') | join('\n- ')) %}
    {% endif %}
{% endmacro %}
