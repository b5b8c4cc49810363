{#
    DuckDB replaces a table or a view in one transaction. dbt builds a copy, renames twice and drops, which takes longer
    than most models do. A project that installs the package keeps dbt's own way, as does a model that needs more of it.
#}
{% materialization table, adapter='duckdb', supported_languages=['sql', 'python'] %}
    {{ return(feature_audit.replace_in_place('table') or dbt.materialization_table_duckdb()) }}
{% endmaterialization %}

{% materialization view, adapter='duckdb' %}
    {{ return(feature_audit.replace_in_place('view') or dbt.materialization_view_default()) }}
{% endmaterialization %}


{# None where dbt must do it. #}
{% macro replace_in_place(type) %}
    {% set hooks = pre_hooks + post_hooks %}
    {% set extras = ['grants', 'persist_docs', 'indexes', 'sql_header', 'partitioned_by', 'partition_by', 'sorted_by', 'sort_by'] %}
    {% if project_name != 'feature_audit' or model.language != 'sql' or model.contract.enforced
        or model.config.items() | selectattr(0, 'in', extras) | selectattr(1) | list
        or hooks | rejectattr('transaction') | list or this.database != target.database or adapter.is_ducklake(this) %}
        {{ return(none) }}
    {% endif %}

    {% set existing = load_cached_relation(this) %}
    {% if existing and existing.type != type %}
        {{ return(none) }}
    {% endif %}

    {% do run_hooks(pre_hooks) if pre_hooks %}
    {% call statement('main', auto_begin=hooks | length > 0) %}
        create or replace {{ type }} {{ this }} as (
            {{ sql }}
        )
    {% endcall %}
    {% do run_hooks(post_hooks) if post_hooks %}
    {% do adapter.commit() if hooks %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
