{{ config(enabled=target.type == 'duckdb') }}
{{ materialized_as('table') }}

{%- set stamped_files %}
    select
        holds,
        format,
        source_file,
        modified_at,
        md5(concat_ws(
            ' ', source_file, format, size, modified_at, footer_checksum, content_checksum,
            {{ text_literal(tojson([setting('csv_options'), setting('columns')])) }}
        )) as file_stamp
    from {{ ref('base_feature_audit__files') }}
{%- endset %}
{%- set known_stamps = 'select file_stamp from ' ~ this if is_reusable(this) else select_no_rows({'file_stamp': 'text'}) %}
{%- set new_files = query_rows(
    'select distinct format, source_file from (' ~ stamped_files ~ ') as files where file_stamp not in (' ~ known_stamps ~ ')'
) %}

with files as (

    {{ stamped_files }}

),

-- Only new and changed files are opened.
layouts as (

    {% if is_reusable(this) -%}
        select distinct
            source_file,
            layout
        from {{ this }}
        where file_stamp in (select files.file_stamp from files)
    {%- else -%}
        {{ select_no_rows({'source_file': 'text', 'layout': 'text'}) }}
    {%- endif %}

    {% for format, files in new_files | groupby(0) -%}
        union all
        select * from ({{ select_layouts(files | map('last') | list, format) }}) as opened
    {% endfor %}

)

select
    files.*,
    layouts.layout
from files
inner join layouts on files.source_file = layouts.source_file
