{% macro log_path() %}
    {% if is_demo() %}
        {{ return((invocation_args_dict.get('project_dir') or '.') ~ '/seeds/feature_audit_demo.csv') }}
    {% endif %}
    {{ return(setting('path')) }}
{% endmacro %}


{#
    A query for the files under a path, glob or folder, each with a stamp that changes when the file does.
    Markers such as _SUCCESS, checksums and the unfinished output of a Spark job are not part of a log.
#}
{% macro select_files(path) -%}
    select distinct filename as source_file, size || ' ' || epoch_us(last_modified) as file_stamp
    from read_blob([{{ text_literal(path) }}, {{ text_literal((path | string).rstrip('/') ~ '/**') }}])
    where size > 0 and (filename = {{ text_literal(path) }} or not (
        regexp_matches(parse_filename(filename), '^[._]')
        or regexp_matches(filename, '[/\\](_temporary|\.ipynb_checkpoints)[/\\]')
    ))
{%- endmacro %}


{% macro file_list(files) %}
    {# DuckDB reads each name as a glob. #}
    {% set escaped = files | map('replace', '[', '[[]') | map('replace', '*', '[*]') | map('replace', '?', '[?]') %}
    {{ return('[' ~ text_literals(escaped) | join(', ') ~ ']') }}
{% endmacro %}
