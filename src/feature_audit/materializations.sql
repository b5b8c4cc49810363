{#
    Only the command and audit() use these. DuckDB replaces a relation in one transaction, and their database has no
    grants, indexes or contracts. So dbt's own steps, which take longer than a small model does, can be left out.
#}
{% materialization table, adapter='duckdb' %}{{ return(replace_relation('table')) }}{% endmaterialization %}

{% materialization view, adapter='duckdb' %}{{ return(replace_relation('view')) }}{% endmaterialization %}


{% macro replace_relation(type) %}
    {% set existing = load_cached_relation(this) %}
    {% do adapter.drop_relation(existing) if existing and existing.type != type %}
    {% set has_hooks = (pre_hooks + post_hooks) | length > 0 %}
    {% do run_hooks(pre_hooks) if pre_hooks %}
    {% call statement('main', auto_begin=has_hooks) %}create or replace {{ type }} {{ this }} as (
        {{ sql }}
    ){% endcall %}
    {% do run_hooks(post_hooks) if post_hooks %}
    {% do adapter.commit() if has_hooks %}
    {{ return({'relations': [this.incorporate(type=type)]}) }}
{% endmacro %}
