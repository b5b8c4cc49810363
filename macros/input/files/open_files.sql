{# Opens files with DuckDB's own readers. Text formats are read as text, so no type is guessed from a sample. #}
{% macro open_files(files, name, is_labels=false) %}
    {% if not files %}
        {{ return(open_nothing()) }}
    {% endif %}

    {% set format = file_format(files, name, is_labels) %}
    {% set common = file_list(files) ~ ", filename = 'feature_audit_file', hive_types_autocast = false" %}
    {% if format == 'json' %}
        {% set source = open_json(common) %}
    {% else %}
        {% set reader = 'read_parquet(' ~ common if format == 'parquet' else 'read_csv(' ~ common ~ ', header = true, ' ~ csv_options() %}
        {% set relation = reader ~ ', union_by_name = true)' %}
        {% set source = {'relation': relation, 'columns': describe_columns(relation)} %}
    {% endif %}

    {% do source.update({
        'name': files[0] if files | length == 1 else name,
        'file': 'feature_audit_file',
        'files': files,
        'format': format,
        'is_labels': is_labels,
        'partition_keys': modules.re.findall('([^/\\\\=]+)=[^/\\\\]*[/\\\\]', files[0]),
    }) %}
    {% set columns = source.columns | rejectattr('name', '==', 'feature_audit_file') | list %}
    {% do require_split_headers(source) if format == 'csv' %}
    {{ return(dict(source, columns=restore_names(source, columns))) }}
{% endmacro %}


{% macro file_format(files, name, is_labels) %}
    {% if setting('format') is not none and not is_labels %}
        {{ return(setting('format')) }}
    {% endif %}
    {% set examples = {} %}
    {% for file in files %}
        {% set extension = modules.re.sub('\\.(gz|zst)$', '', file | lower).rsplit('.', 1)[-1] %}
        {% set format = {
            'parquet': 'parquet', 'pq': 'parquet', 'parq': 'parquet',
            'csv': 'csv', 'tsv': 'csv', 'psv': 'csv', 'tab': 'csv', 'txt': 'csv',
            'json': 'json', 'jsonl': 'json', 'ndjson': 'json',
        }.get(extension) %}
        {% if format is none %}
            {% do refuse(
                'cannot tell the format of ' ~ file ~ '. Name it .parquet, .csv, .tsv or .jsonl, leave it out with a '
                ~ 'narrower glob, or set feature_audit_format to parquet, csv or json.'
            ) %}
        {% endif %}
        {% do examples.setdefault(format, file) %}
    {% endfor %}
    {% if examples | length > 1 %}
        {% do refuse(
            name ~ ' mixes formats: ' ~ examples.values() | join(' and ') ~ '. Narrow it with a glob such as *.parquet.'
        ) %}
    {% endif %}
    {{ return(examples | first) }}
{% endmacro %}


{% macro csv_options() %}
    {# Left to guess from a sample, the reader may find no quotes, or take a row for a comment. #}
    {% set options = {
        'all_varchar': true, 'quote': '"', 'comment': '', 'sample_size': 2048, 'max_line_size': limits().line_bytes,
    } %}
    {% for name, value in setting('csv_options').items() %}
        {% if name not in ['delim', 'quote', 'escape', 'skip', 'comment', 'encoding', 'nullstr'] %}
            {% do refuse_setting('csv_options', 'a mapping with any of delim, quote, escape, skip, comment, encoding, nullstr') %}
        {% endif %}
        {% do options.update({name: value}) %}
    {% endfor %}
    {% set arguments = [] %}
    {% for name, value in options.items() %}
        {% do arguments.append(name ~ ' = ' ~ (value if value is number else text_literal(value))) %}
    {% endfor %}
    {{ return(arguments | join(', ')) }}
{% endmacro %}


{# The keys come from every line, since a key may first appear after any sample. #}
{% macro open_json(arguments) %}
    {% set objects = 'read_json_objects(' ~ arguments ~ ')' %}
    {% set keys = query_column(
        'select distinct unnest(keys) as key from (select distinct json_keys(json) as keys from ' ~ objects ~ ') '
        ~ 'order by key limit ' ~ (2 * limits().features_per_prediction)
    ) | select | list %}
    {% if keys and keys | map('lower') | unique | list | length == keys | length %}
        {% set relation = 'read_json(' ~ arguments ~ ', columns = {' ~ text_literals(keys) | join(": 'varchar', ") ~ ": 'varchar'})" %}
        {{ return({'relation': relation, 'columns': describe_columns(relation)}) }}
    {% endif %}

    {# Columns cannot differ by case alone, so such keys are looked up one by one. #}
    {% set columns = describe_columns(objects) | rejectattr('name', '==', 'json') | list %}
    {% for key in keys %}
        {% do columns.append({'name': key, 'type': 'text', 'sql': text_at_path({'sql': 'json', 'type': 'text'}, [key])}) %}
    {% endfor %}
    {{ return({'relation': objects, 'columns': columns}) }}
{% endmacro %}
