{# What the files hold (`log` or `labels`) → their path, for each that is given as files. #}
{% macro file_paths() %}
    {% set paths = {'log': log_path(), 'labels': setting('labels_path')} %}
    {{ return(dict(paths.items() | selectattr(1) | list) if is_reading() else {}) }}
{% endmacro %}


{% macro file_format(files, holds) %}
    {% if setting('format') is not none and holds == 'log' %}
        {{ return(setting('format')) }}
    {% endif %}
    {% set formats = {
        'parquet': 'parquet', 'pq': 'parquet', 'parq': 'parquet',
        'csv': 'csv', 'tsv': 'csv', 'psv': 'csv', 'tab': 'csv', 'txt': 'csv',
        'json': 'json', 'jsonl': 'json', 'ndjson': 'json',
    } %}
    {% set examples = {} %}
    {% for file in files %}
        {% do examples.setdefault(formats.get(modules.re.sub('\\.(gz|zst)$', '', file | lower).rsplit('.', 1)[-1]), file) %}
    {% endfor %}
    {% if modules.re.search('(?i)\\.(xls[xmb]?|ods)$', examples.get(none, '')) %}
        {% do refuse(examples[none] ~ ' is a workbook, as Excel saves it. Save its sheet as CSV, and audit that.') %}
    {% elif none in examples %}
        {% do refuse(
            'cannot tell the format of ' ~ examples[none] ~ '. Name it .parquet, .csv, .tsv or .jsonl, leave it out with a '
            ~ 'narrower glob, or set feature_audit_format to parquet, csv or json.'
        ) %}
    {% elif examples | length > 1 %}
        {% do refuse(
            file_paths()[holds] ~ ' mixes formats: ' ~ examples.values() | join(' and ') ~ '. Narrow it with a glob such as *.parquet.'
        ) %}
    {% endif %}
    {{ return(examples | first) }}
{% endmacro %}


{# The files that hold the log or the labels: their `format`, `folder_keys` and `layouts` (layout → files). #}
{% macro listed_files(holds) %}
    {% set listing = ref('base_feature_audit__file_layouts') if target.type == 'duckdb' else none %}
    {% set rows = query_rows(
        'select source_file, layout, format from ' ~ listing ~ " where holds = '" ~ holds ~ "' order by 1"
    ) if holds in file_paths() else [] %}
    {% set layouts = {} %}
    {% for file, layout, _ in rows %}
        {% do layouts.setdefault(layout, []).append(file) %}
    {% endfor %}
    {% set paths = rows | map('first') | join('\n') %}
    {{ return({
        'name': paths if rows | length == 1 else file_paths().get(holds),
        'layouts': layouts,
        'format': rows[0][2] if rows else none,
        'folder_keys': modules.re.findall('([^/\\\\=\\n]+)=[^/\\\\\\n]*[/\\\\]', paths) | unique | list,
    }) }}
{% endmacro %}


{# A query for the rows of the log or the labels as they are, each with its `feature_audit_file`. #}
{% macro select_source(holds) -%}
    {%- set name = 'relation' if holds == 'log' else 'labels_relation' -%}
    {%- set relation = relation_setting(name) if setting(name) is not none else none -%}
    {%- set files = listed_files(holds) -%}
    {%- if relation and is_reading() -%}
        {%- set file = file_of_row(relation) if holds == 'log' -%}
        select
            *,
            {{ file.path ~ ' as feature_audit_table_file, ' ~ file.version ~ ' as feature_audit_table_file_version,' if file }}
            {{ to_text(text_literal(relation)) }} as feature_audit_file
        from {{ relation }}
    {%- elif files.layouts -%}
        {{ select_with_folders(file_readers(files.layouts, files.format), files.folder_keys) }}
    {%- else -%}
        {{ select_no_rows({'feature_audit_file': 'text'}) }}
    {%- endif -%}
{%- endmacro %}


{# The name and the columns of a relation that select_source() made. `damage` says why a line could not be split. #}
{% macro describe_source(relation, holds) %}
    {% set files = listed_files(holds) %}
    {% set columns = describe_columns(relation) %}
    {{ return(dict(
        files,
        name=files.name or (log_name() if holds == 'log' else relation),
        relation=relation,
        is_labels=holds == 'labels',
        columns=restore_names(files, columns | rejectattr('name', 'in', [
            'feature_audit_file', 'feature_audit_damage', 'feature_audit_table_file', 'feature_audit_table_file_version',
        ]) | list),
        has_table_files='feature_audit_table_file' in columns | map(attribute='name'),
        damage=columns | map(attribute='name') | select('==', 'feature_audit_damage') | first | default(to_text('null')),
    )) }}
{% endmacro %}


{#
    Parquet files by the conversions that they need before they can be read together. Left to the engine, a time
    without a zone would take the session's, and the segment 1 would become 1.0 beside a file that has it as text.
#}
{% macro files_by_conversion(layouts) %}
    {% set keys = [] %}
    {% for role in model_keys() + ['segment'] %}
        {% do keys.append(setting('columns').get(role, role) | lower) %}
    {% endfor %}
    {% set groups = {} %}
    {% for files in layouts.values() %}
        {% set conversions = [] %}
        {% for column in parquet_columns(files[0]) if layouts | length > 1 %}
            {% if type_kind(column.type) == 'zoned' %}
                {% do conversions.append(zoned_to_utc(column.sql) ~ ' as ' ~ column.sql) %}
            {% elif column.name | lower in keys and type_kind(column.type) == 'number' %}
                {% do conversions.append(read_id(dict(column, kind='number')) ~ ' as ' ~ column.sql) %}
            {% endif %}
        {% endfor %}
        {% do groups.setdefault(conversions | join(', '), []).extend(files) %}
    {% endfor %}
    {{ return(groups) }}
{% endmacro %}
