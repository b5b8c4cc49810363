{#
    Makes the stored history this schema's own tables, in today's format, before any model reads it.
    `dbt clone` leaves views, which dbt would rebuild from new rows alone.
#}
{% macro open_history(manifest) %}
    {% set statistics = manifest.incorporate(path={'identifier': manifest.identifier.replace('accepted_batches', 'statistics')}) %}
    {% for table in [statistics, manifest] %}
        {% do finish_replacing(table) %}
        {% do replace_table(table, 'select * from ' ~ table) if load_relation(table) and load_relation(table).is_view %}
    {% endfor %}

    {% for format in (run_query('select distinct format_version from ' ~ manifest).rows if load_relation(manifest) else []) %}
        {% do refuse(
            'stored history has format ' ~ format[0] ~ ', which this release cannot read. Upgrade feature_audit.'
        ) if format[0] > history_format_version() %}
    {% endfor %}

    {% do replace_table(statistics, select_format_1_statistics(statistics)) if has_column(statistics, 'cell_hash') %}
    {% if load_relation(manifest) and not has_column(manifest, 'run_id') %}
        {% do replace_table(manifest, select_format_1_batches(manifest, statistics)) %}
    {% endif %}
{% endmacro %}


{# Safe to kill: the table is dropped only once its copy is whole, and finish_replacing() takes up from there. #}
{% macro replace_table(table, query) %}
    {% set copy = make_intermediate_relation(table.incorporate(type='table'), '__copy') %}
    {% do drop_relation_if_exists(load_relation(copy)) %}
    {% do run_query(create_batched_table(copy, 'batch_id' if 'statistics' in table.identifier else 'run_id', query)) %}
    {% do adapter.cache_added(copy) %}
    {% do adapter.drop_relation(load_relation(table)) %}
    {% do finish_replacing(table) %}
{% endmacro %}


{% macro finish_replacing(table) %}
    {% set copy = load_relation(make_intermediate_relation(table.incorporate(type='table'), '__copy')) %}
    {% do adapter.rename_relation(copy, table.incorporate(type='table')) if copy and not load_relation(table) %}
{% endmacro %}
