{#
    A source is a table or a set of files, ready to select from. It has a name (for messages),
    a relation (what follows `from`), SQL for the file of a row, and columns.
#}
{% macro open_relation(prefix='') %}
    {% set relation = relation_setting(prefix ~ 'relation') %}
    {% if not is_building() %}
        {{ return(open_nothing()) }}
    {% endif %}
    {{ return({
        'name': relation,
        'relation': relation,
        'file': text_literal(relation),
        'columns': describe_columns(relation),
        'is_labels': prefix == 'labels_',
    }) }}
{% endmacro %}


{# A source without rows or columns, for a command that has nothing to read. #}
{% macro open_nothing() %}
    {{ return({
        'name': 'the log',
        'relation': '(select 1 as nothing where 1 = 0) as nothing',
        'file': "''",
        'columns': [],
    }) }}
{% endmacro %}


{# Accepts a rendered ref() or source(), the bare text of either call, or a table's name. #}
{% macro relation_setting(name) %}
    {% set value = setting(name) | string | trim %}
    {% set call = modules.re.match('(ref|source)\\((.*)\\)$', value) %}
    {% if call %}
        {% set arguments = modules.re.findall('[\'"]([^\'"]+)[\'"]', call.group(2)) %}
        {{ return((ref(*arguments) if call.group(1) == 'ref' else source(*arguments)) | string) }}
    {% endif %}

    {% set part = '([\\w-]+|"[^"]+"|`[^`]+`)' %}
    {% if is_building() and not modules.re.match(part ~ '(\\.' ~ part ~ '){0,2}$', value) %}
        {% do refuse_setting(name, 'a ref(), a source() or the name of a table') %}
    {% endif %}
    {{ return(value) }}
{% endmacro %}


{#
    Other commands, such as `dbt docs generate`, must work where neither the log nor our tables exist.
    Under --empty every ref() looks empty, which must not be taken for a reason to delete history.
#}
{% macro is_building() %}
    {{ return(execute and flags.WHICH in ['run', 'build', 'retry'] and not invocation_args_dict.get('empty')) }}
{% endmacro %}
