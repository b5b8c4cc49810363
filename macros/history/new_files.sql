{#
    Compares the files under feature_audit_path with those that this model has listed before.
    A file is known while its size and time, the settings and the labels kept apart are all unchanged.
#}
{% macro survey_files(labels) %}
    {% if setting('relation') is not none or not is_building() %}
        {{ return({'new': {}, 'kept': [], 'context': ''}) }}
    {% endif %}

    {% set labels_digest = query_column(
        'select ' ~ to_text(sum_of_hashes(['prediction_id', 'label', 'problem'])) ~ ' from ' ~ labels
    ) if has_labels_apart() else [] %}
    {% set context = local_md5([history_format_version(), scan_settings(), labels_digest] | join(' ')) %}
    {% set known = [] if flags.FULL_REFRESH or load_relation(this) is none else query_column(
        'select distinct source_file || file_stamp from ' ~ this ~ ' where context = ' ~ text_literal(context)
    ) %}
    {% set known = dict.fromkeys(known) %}

    {% set new, kept = {}, [] %}
    {% for file, stamp in query_rows(select_files(log_path()) ~ ' order by 1') %}
        {% do kept.append(file) if file ~ stamp in known else new.update({file: stamp}) %}
    {% endfor %}
    {{ return({'new': new, 'kept': kept, 'context': context}) }}
{% endmacro %}


{# The stamps as they were before the files were read, so that a write during the run shows in the next one. #}
{% macro select_file_stamps(stamps) -%}
    {%- if stamps -%}
    select
        unnest([{{ text_literals(stamps) | join(', ') }}]) as source_file,
        unnest([{{ text_literals(stamps.values()) | join(', ') }}]) as file_stamp
    {%- else -%}
    select {{ to_text('null') }} as source_file, {{ to_text('null') }} as file_stamp
    {%- endif -%}
{%- endmacro %}
