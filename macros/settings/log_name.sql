{# Only this project, run on its own, falls back to the demo. A package never does. #}
{% macro is_demo() %}
    {{ return(project_name == 'feature_audit' and setting('path') is none and setting('relation') is none) }}
{% endmacro %}


{% macro log_path() %}
    {% if is_demo() %}
        {{ return((invocation_args_dict.get('project_dir') or '.') ~ '/seeds/feature_audit_demo.csv') }}
    {% endif %}
    {{ return(setting('path')) }}
{% endmacro %}


{# For messages. #}
{% macro log_name() %}{{ return(log_path() or setting('relation') | string | trim('{} ')) }}{% endmacro %}

{% macro has_labels_apart() %}{{ return(setting('labels_path') is not none or setting('labels_relation') is not none) }}{% endmacro %}


{# Accepts a rendered ref() or source(), the bare text of either call, or a table's name. #}
{% macro relation_setting(name) %}
    {% set value = var('feature_audit_' ~ name) | string | trim %}
    {% set call = modules.re.match('(ref|source)\\((.*)\\)$', value) %}
    {% if call %}
        {% set arguments = modules.re.findall('[\'"]([^\'"]+)[\'"]', call.group(2)) %}
        {{ return((ref(*arguments) if call.group(1) == 'ref' else source(*arguments)) | string) }}
    {% endif %}

    {% set part = '([\\w-]+|"[^"]+"|`[^`]+`)' %}
    {% if is_reading() and not modules.re.match(part ~ '(\\.' ~ part ~ '){0,2}$', value) %}
        {% do refuse_setting(name, 'a ref(), a source() or the name of a table') %}
    {% endif %}
    {{ return(value) }}
{% endmacro %}
