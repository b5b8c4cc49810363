{# Reading files, which only DuckDB does. Text formats are read as text, so no type is guessed from a sample. #}

{# Markers such as _SUCCESS, checksums and the unfinished output of a Spark job are not part of a log. #}
{% macro select_files(path) -%}
    select distinct filename as source_file, size, {{ zoned_to_utc('last_modified') }} as modified_at
    from read_blob([{{ text_literal(path) }}, {{ text_literal((path | string).rstrip('/') ~ ('' if '**' in path | string else '/**')) }}])
    where size > 0 and (filename = {{ text_literal(path) }} or not (
        regexp_matches(parse_filename(filename), '^[._]')
        or regexp_matches(filename, '[/\\](_temporary|\.ipynb_checkpoints)[/\\]')
    ))
{%- endmacro %}


{% macro select_content_checksums(files) -%}
    select filename as source_file, cast(hash(content) as varchar) as checksum from read_blob({{ file_list(files) }})
{%- endmacro %}


{% macro select_footer_checksums(files) -%}
    select
        file_name as source_file,
        cast(sum(hash(row_group_id, column_id, total_compressed_size, stats_min_value, stats_max_value)) as varchar) as checksum
    from parquet_metadata({{ file_list(files) }})
    group by file_name
{%- endmacro %}


{# Each file's `layout`: JSON that is equal for files that can be read alike. #}
{% macro select_layouts(files, format) -%}
    {%- if format == 'parquet' -%}
        select file_name as source_file, to_json(list([name, duckdb_type] order by column_id))::varchar as layout
        from parquet_schema({{ file_list(files) }})
        group by file_name
    {%- elif format == 'json' -%}
        {#- The keys come from every line, since a key may first appear after any sample. A line that is no JSON has none. -#}
        select source_file, to_json(list(distinct key order by key)[:{{ 2 * limits().features_per_prediction }}])::varchar as layout
        from (
            select source_file, unnest(keys) as key
            from (
                select distinct feature_audit_file as source_file, coalesce(json_keys(json), ['feature_audit_damage']) as keys
                from read_json_objects({{ file_arguments(files) }}, ignore_errors = true)
            )
        )
        group by source_file
    {%- else -%}
        {{ select_csv_layouts(files) }}
    {%- endif -%}
{%- endmacro %}


{# Queries that together read the files of `layouts` (layout → files), without opening any to plan. #}
{% macro file_readers(layouts, format) %}
    {% set readers = [] %}
    {% if format == 'csv' %}
        {% for layout, files in layouts.items() %}
            {% do readers.append(csv_reader(files, fromjson(layout))) %}
        {% endfor %}
    {% elif format == 'json' %}
        {% do readers.append(json_reader(layouts)) %}
    {% else %}
        {% for conversions, files in files_by_conversion(layouts).items() %}
            {% do readers.append(
                'select *' ~ (' replace (' ~ conversions ~ ')' if conversions) ~ ' from read_parquet('
                ~ file_arguments(files) ~ ', union_by_name = ' ~ (layouts | length > 1) ~ ')'
            ) %}
        {% endfor %}
    {% endif %}
    {{ return('(' ~ readers | join('\nunion all by name\n') ~ ')') }}
{% endmacro %}


{% macro json_reader(layouts) %}
    {% set keys = written_names(layouts, 'json') | sum(start=[]) | select | unique(case_sensitive=true) | sort(case_sensitive=true) %}
    {% set is_damaged = 'feature_audit_damage' in keys %}
    {% set arguments = file_arguments(layouts.values() | sum(start=[])) ~ ', ignore_errors = ' ~ is_damaged %}
    {% set rows = 'select * from read_json(' ~ arguments ~ ', ' ~ text_columns(keys) ~ ')' %}

    {# Columns cannot differ by case alone, so such keys are looked up one by one. #}
    {% if not keys | unique | list | length == keys | length > 0 %}
        {% set columns = ['feature_audit_file'] %}
        {% for key in keys %}
            {% do columns.append(text_at_path({'sql': 'json', 'type': 'text'}, [key]) ~ ' as ' ~ duckdb_quote(key)) %}
        {% endfor %}
        {% set rows = 'select ' ~ columns | join(', ') ~ ' from read_json_objects(' ~ arguments ~ ')' %}
    {% endif %}
    {{ return(rows if not is_damaged else (
        'select * exclude (feature_audit_damage), case when concat(*columns(* exclude (feature_audit_file))) = \'\' then '
        ~ "'its line is not JSON. Correct or remove it. It may have been cut short' end as feature_audit_damage from (" ~ rows ~ ')'
    )) }}
{% endmacro %}


{# `key=value` folders give columns. A file's own value comes first. #}
{% macro select_with_folders(relation, folder_keys) -%}
    {%- set own = columns_by_name({'columns': describe_columns(relation)}) if folder_keys else {} -%}
    {%- set replaced, added = [], [] -%}
    {%- for key in folder_keys -%}
        {%- set pattern = text_literal('(?i)^(?:.*[/\\\\])?' ~ modules.re.escape(key) ~ '=([^/\\\\]*)[/\\\\]') -%}
        {%- set value = "nullif(regexp_replace(url_decode(regexp_extract(feature_audit_file, " ~ pattern
            ~ ", 1)), '^(NULL|__HIVE_DEFAULT_PARTITION__)$', ''), '')" -%}
        {%- for column in own.get(key | lower, [])[:1] -%}
            {%- set text = read_id(dict(column, kind='number')) if type_kind(column.type) == 'number' else to_text(column.sql) -%}
            {%- do replaced.append('coalesce(' ~ text ~ ', ' ~ value ~ ') as ' ~ column.sql) -%}
        {%- else -%}
            {%- do added.append(', ' ~ value ~ ' as ' ~ duckdb_quote(key)) -%}
        {%- endfor -%}
    {%- endfor -%}
    select *{{ ' replace (' ~ replaced | join(', ') ~ ')' if replaced }}{{ added | join }}
    from {{ relation }}
    {# With left(), DuckDB would not pass this through a subquery to the reader, and would open every file. -#}
    where getvariable('feature_audit_files') is null
        or contains(cast(getvariable('feature_audit_files') as varchar), substr(md5(feature_audit_file), 1, 16))
{%- endmacro %}


{#
    Spares the current model the other files, or with none, opens all again. A filter on the file could not pass the steps
    that group rows. DuckDB copies the variable for each file, so it is a short text of hashes and no list of names.
#}
{% macro open_only(files) %}
    {% set hashes = [] %}
    {% for file in files or [] %}
        {% do hashes.append(local_md5(file)[:16]) %}
    {% endfor %}
    {% do run_query('set variable feature_audit_files = ' ~ ('null' if files is none else text_literal(hashes | join(' ')))) %}
{% endmacro %}


{# Each layout's names as its files spell them. DuckDB renames the second of `Age` and `age` to `age_1`. #}
{% macro written_names(layouts, format) %}
    {% set headers = [] %}
    {% for text in layouts %}
        {% set layout = fromjson(text) %}
        {% do headers.append(csv_header(layout) if format == 'csv' else layout if format == 'json' else layout | map('first') | list) %}
    {% endfor %}
    {{ return(headers) }}
{% endmacro %}


{% macro parquet_columns(file) %}{{ return(describe_columns('read_parquet(' ~ file_arguments([file]) ~ ')')) }}{% endmacro %}

{% macro text_columns(names) %}columns = { {{ text_literals(names) | join(": 'varchar', ") }}: 'varchar' }{% endmacro %}

{# The views over these files must go on working when one expires between runs. #}
{% macro file_arguments(files) -%}
    {{ file_list(files) }}, filename = 'feature_audit_file', hive_partitioning = false, allow_empty = true
{%- endmacro %}

{# DuckDB reads each name as a glob. #}
{% macro file_list(files) -%}
    [{{ text_literals(files | map('replace', '[', '[[]') | map('replace', '*', '[*]') | map('replace', '?', '[?]')) | join(', ') }}]
{%- endmacro %}
