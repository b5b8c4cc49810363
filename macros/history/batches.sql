{#
    Statistics are stored in batches: one scan of one slice of time. A slice is a day even where the
    period is longer, so that a month keeps its first days when their logs expire.
#}
{% macro slice_unit() %}
    {{ return('hour' if setting('period') == 'hour' else 'day') }}
{% endmacro %}


{# Raise it when the stored columns or their meaning change, and migrate frozen batches. #}
{% macro history_format_version() %}{{ return(1) }}{% endmacro %}


{# The settings that stored statistics depend on, as JSON. #}
{% macro scan_settings() %}
    {% set values = {'features': wide_features()} %}
    {% for name in [
        'bias_names', 'columns', 'csv_options', 'feature_names', 'format', 'negative_label', 'period',
        'positive_label', 'sign', 'timestamp_format', 'units',
    ] %}
        {% do values.update({name: setting(name)}) %}
    {% endfor %}
    {% for name in ['min_contribution', 'threshold'] %}
        {% do values.update({name: setting(name) | float}) %}
    {% endfor %}
    {% do values.update({'groups': fromjson(tojson(setting('groups')))}) %}

    {# A list of thousands of names would be stored once per batch. #}
    {% for name, value in values.items() | list if tojson(value) | length > 200 %}
        {% do values.update({name: 'md5 ' ~ local_md5(tojson(value, sort_keys=true))}) %}
    {% endfor %}
    {{ return(tojson(values, sort_keys=true)) }}
{% endmacro %}


{# One of our tables as an earlier run left it, or none. A ref() to it would make a cycle. #}
{% macro stored_table(model_name) %}
    {% if not execute %}
        {{ return(none) }}
    {% endif %}
    {% set node = graph.nodes['model.feature_audit.' ~ model_name] %}
    {{ return(adapter.get_relation(node.database, node.schema, node.alias)) }}
{% endmacro %}


{# A query for the batches that earlier runs accepted, and whose statistics are there. #}
{% macro select_accepted_batches() %}
    {%- set accepted = stored_table('int_feature_audit__accepted_batches') -%}
    {%- set statistics = stored_table('int_feature_audit__statistics') -%}
    {%- if accepted and statistics -%}
    select * from {{ accepted }}
    where batch_id in (select batch_id from {{ statistics }})
    {%- else -%}
    select
        {%- for column in ['batch_id', 'fingerprint', 'settings'] %}
        {{ to_text('null') }} as {{ column }},
        {%- endfor %}
        {%- for column in ['slice_start', 'accepted_at'] %}
        cast(null as {{ utc_type() }}) as {{ column }},
        {%- endfor %}
        0 as format_version, 0 as row_count, 0 as labelled_count, false as is_frozen
    where 1 = 0
    {%- endif -%}
{% endmacro %}


{% macro select_stored_members() %}
    {%- set statistics = stored_table('int_feature_audit__statistics') -%}
    {%- if statistics -%}
    select distinct batch_id, model_name, model_version, dataset from {{ statistics }} where feature is null
    {%- else -%}
    select '' as batch_id, '' as model_name, '' as model_version, '' as dataset where 1 = 0
    {%- endif -%}
{% endmacro %}


{# A query for the planned batches that are not stored yet. The plan is an old one when only some models are run. #}
{% macro select_batches_to_scan() %}
    {%- set accepted = stored_table('int_feature_audit__accepted_batches') -%}
    select batch_id, slice_start
    from {{ ref('stg_feature_audit__batches') }}
    where needs_scan{% if accepted %} and batch_id not in (select batch_id from {{ accepted }}){% endif %}
{% endmacro %}


{# The log's rows in the slices that a query lists, read from no more files and partitions than hold them. #}
{% macro select_slices(slices) %}
    {%- set deliveries = ref('stg_feature_audit__deliveries') -%}
    {%- set labels = ref('stg_feature_audit__labels') -%}
    {%- set marked -%}
        (select delivered.source_file, delivered.slice_start, wanted.is_wanted
        from {{ deliveries }} as delivered
        left join (select distinct slice_start, true as is_wanted from ({{ slices }}) as slices) as wanted
            on {{ same_keys('delivered', 'wanted', ['slice_start']) }}) as marked
    {%- endset -%}
    {%- set files = query_column('select distinct source_file from ' ~ marked ~ ' where is_wanted order by 1') -%}
    {%- set layout = log_layout(files) if files or not execute else layout_of(open_nothing()) -%}
    {%- set marked_slices = query_rows('select distinct slice_start, is_wanted from ' ~ marked ~ ' order by 1 nulls first') -%}
    {{ select_log_rows(layout, labels, time_ranges(marked_slices)) }}
{% endmacro %}


{# Joins runs of wanted slices into [start, end) ranges. None where every slice is wanted. #}
{% macro time_ranges(marked_slices) %}
    {% if not marked_slices | rejectattr(1) | list %}
        {{ return(none) }}
    {% endif %}
    {% set length = modules.datetime.timedelta(hours=1 if slice_unit() == 'hour' else 24) %}
    {% set ranges = [] %}
    {% for slice_start, is_wanted in marked_slices %}
        {% if is_wanted and slice_start is none %}
            {% do ranges.append([none, none]) %}
        {% elif is_wanted %}
            {% set continues = not loop.first and loop.previtem[1] and loop.previtem[0] is not none %}
            {% set start = ranges.pop()[0] if continues else slice_start.isoformat(' ')[:19] %}
            {% do ranges.append([start, (slice_start + length).isoformat(' ')[:19]]) %}
        {% endif %}
    {% endfor %}
    {{ return(ranges) }}
{% endmacro %}


{% macro log_scan_size() %}
    {% for scanned, stored, rows in query_rows(
        'select count_if(needs_scan), count_if(not needs_scan), sum(case when needs_scan then row_count else 0 end) from '
        ~ ref('stg_feature_audit__batches')
    ) %}
        {% do log(
            'feature_audit: scanning ' ~ (rows or 0) ~ ' rows in ' ~ (scanned or 0) ~ ' ' ~ slice_unit() ~ 's; '
            ~ (stored or 0) ~ ' more are stored', info=true
        ) %}
    {% endfor %}
{% endmacro %}
