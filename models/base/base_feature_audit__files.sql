{{ config(enabled=target.type == 'duckdb') }}
{{ materialized_as('table') }}

-- depends_on: {{ source('feature_audit', 'log') }}
-- depends_on: {{ source('feature_audit', 'labels') }}

{%- do validate_settings() %}

{#- A tool can rewrite a file and keep its size and time. A remote store sets the time itself. #}
{%- set newest, parquet, formats = [], [], {} %}
{%- for holds, path in file_paths().items() %}
    {%- set files = query_rows(select_files(path) ~ ' order by modified_at desc, source_file') %}
    {%- do formats.update({holds: file_format(files | map('first'), holds) or ''}) %}
    {%- set budget = namespace(bytes=limits().checksummed_bytes) %}
    {%- for file, size, _ in files if holds == 'log' and '://' not in file %}
        {%- do parquet.append(file) if formats.log == 'parquet' %}
        {%- if size <= budget.bytes %}
            {%- set budget.bytes = budget.bytes - size %}
            {%- do newest.append(file) %}
        {%- endif %}
    {%- endfor %}
{%- endfor %}
{%- set no_checksums = select_no_rows({'source_file': 'text', 'checksum': 'text'}) %}

with listed as (

    {{ select_no_rows({'holds': 'text', 'format': 'text', 'source_file': 'text', 'size': 'bigint', 'modified_at': 'time'}) }}
    {% for holds, path in file_paths().items() -%}
        union all
        select
            '{{ holds }}' as holds,
            '{{ formats[holds] }}' as format,
            *
        from ({{ select_files(path) }}) as matching
    {% endfor %}

),

contents as (

    {{ select_content_checksums(newest) if newest else no_checksums }}

),

footers as (

    {{ select_footer_checksums(parquet) if parquet else no_checksums }}

),

-- A file that is no longer among the newest keeps its last checksum.
earlier_contents as (

    {% if is_reusable(this) -%}
        select
            earlier.source_file,
            earlier.content_checksum as checksum
        from {{ this }} as earlier
        inner join listed on {{ same_keys('earlier', 'listed', ['holds', 'source_file', 'size', 'modified_at']) }}
        where earlier.holds = 'log'
    {%- else -%}
        {{ no_checksums }}
    {%- endif %}

)

select
    listed.*,
    footers.checksum as footer_checksum,
    coalesce(contents.checksum, earlier_contents.checksum) as content_checksum
from listed
left join contents on listed.source_file = contents.source_file
left join footers on listed.source_file = footers.source_file
left join earlier_contents on listed.source_file = earlier_contents.source_file
