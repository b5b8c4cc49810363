{# A pre-hook of every model that turns statistics into answers, so that none runs on refused input. #}
{% macro refuse_bad_input() %}
    {% set messages = query_column(
        'select message from ' ~ ref('int_feature_audit__problems') ~ ' order by priority, message limit 5'
    ) %}
    {% if messages %}
        {% do refuse('the log was refused, and the marts are unchanged.\n- ' ~ messages | join('\n- ')) %}
    {% endif %}
{% endmacro %}


{% macro log_name() %}
    {{ return(log_path() if setting('relation') is none else relation_setting('relation')) }}
{% endmacro %}
