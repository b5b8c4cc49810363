{# What this dbt command may look at and change. #}

{% macro is_running() %}{{ return(execute and flags.WHICH in ['run', 'build', 'retry']) }}{% endmacro %}

{# Under --empty every ref() looks empty, which must not be taken for a reason to delete history. #}
{% macro is_building() %}{{ return(is_running() and not invocation_args_dict.get('empty')) }}{% endmacro %}

{% macro is_operation() %}{{ return(execute and flags.WHICH == 'run-operation') }}{% endmacro %}

{# Other commands, such as `dbt docs generate`, must work where neither the log nor our tables exist. #}
{% macro is_reading() %}{{ return(is_building() or is_operation() or (execute and flags.WHICH == 'show')) }}{% endmacro %}

{% macro query_rows(sql) %}{{ return(run_query(before_query() ~ sql).rows if is_reading() else []) }}{% endmacro %}

{% macro query_column(sql) %}{{ return(query_rows(sql) | map('first') | list) }}{% endmacro %}

{#
    The answer of `ask(subject)`, shared by all models of this command. Ask about a view only once it is built, and edit no
    answer. DuckDB is asked each time, since `feature-audit` keeps the SQL of a model that it saw ask nothing.
#}
{% macro asked_once(question, ask, subject) %}
    {% do return(ask(subject)) if not is_reading() or target.type == 'duckdb' %}
    {% set key = ['feature_audit', invocation_id, question, subject] | join(' ') %}
    {% do graph.update({key: ask(subject)}) if key not in graph %}
    {{ return(graph[key]) }}
{% endmacro %}

{% macro run_time() %}cast({{ time_literal(run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f')) }} as {{ utc_type() }}){% endmacro %}

{% macro refuse(message) %}{% do exceptions.raise_compiler_error('feature_audit: ' ~ message) %}{% endmacro %}

{% macro tell(message) %}{% do log('feature_audit: ' ~ message, info=true) if is_building() %}{% endmacro %}
