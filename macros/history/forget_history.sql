{# Gives up stored statistics, frozen or not: all of them, or those that match every argument. #}
{% macro forget_history(model_name=false, model_version=false, dataset=false, first_day=false, last_day=false) %}
    {% if none in [model_name, model_version, dataset, first_day, last_day] %}
        {% do feature_audit.refuse('an argument of forget_history is empty. To give up all history, give none.') %}
    {% endif %}
    {% set conditions = [] %}
    {% for column, value in {'model_name': model_name, 'model_version': model_version, 'dataset': dataset}.items() if value is not false %}
        {% do conditions.append(column ~ ' = ' ~ feature_audit.text_literal(value)) %}
    {% endfor %}
    {% for comparison, day in {'>=': first_day, '<=': last_day}.items() if day is not false %}
        {% do feature_audit.refuse('write a day as 2026-03-02, not ' ~ day ~ '.') if not modules.re.match('\\d{4}-\\d\\d-\\d\\d$', day | string) %}
        {% do conditions.append('coalesce(cast(slice_start as date) ' ~ comparison ~ " date '" ~ day ~ "', false)") %}
    {% endfor %}

    {% set manifest = ref('feature_audit', 'int_feature_audit__accepted_batches') %}
    {% set stored = ref('feature_audit', 'int_feature_audit__stored_batches') %}
    {% if not conditions %}
        {% for name in feature_audit.stored_tables() | reverse %}
            {% do drop_relation_if_exists(load_relation(feature_audit.sibling(manifest, name))) %}
        {% endfor %}
    {% elif load_relation(stored) is none or load_relation(manifest) is none or load_relation(manifest).is_view %}
        {% do feature_audit.refuse('there is no history of this release here yet. Use `dbt run` first.') %}
    {% else %}
        {% set matches = conditions | join(' and ') %}
        {% set rows = run_query('select count(*) from ' ~ stored ~ ' where ' ~ matches).rows[0][0] %}
        {% do feature_audit.refuse('no stored history has ' ~ matches ~ '.') if not rows %}
        {% do feature_audit.accept_batches('select * from ' ~ stored ~ ' where not (' ~ matches ~ ')') %}
        {% set raw_values = feature_audit.sibling(manifest, 'value_statistics') %}
        {% do feature_audit.keep_only(
            raw_values, 'scan_id', 'select scan_id from ' ~ raw_values ~ ' where batch_id in (select batch_id from ' ~ stored ~ ')'
        ) if load_relation(raw_values) %}
        {% do log('feature_audit: gave up ' ~ rows ~ ' stored batches. The next run rebuilds the marts.', info=true) %}
    {% endif %}
    {% do feature_audit.commit_operation() %}
{% endmacro %}
