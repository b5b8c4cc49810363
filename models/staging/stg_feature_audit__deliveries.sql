{{ materialized_as('table') }}

{%- set log = ref('base_feature_audit__log') %}
{%- set log_rows = ref('stg_feature_audit__log_rows') %}
{%- set files = ref('base_feature_audit__file_layouts') if setting('relation') is none and target.type == 'duckdb' else none %}
{%- set is_long = has_long_rows(log_rows) %}
{%- set class_key = ['explained_class'] if task_name() == 'multiclass' else [] %}
{%- set is_small_relation = not files and query_column(
    'select count(*) <= ' ~ checksummed_rows() ~ ' from (select 1 from ' ~ log_rows ~ ' limit ' ~ (checksummed_rows() + 1) ~ ') as head'
) == [true] %}
{%- set by_table_file = not is_small_relation and 'table_file' in describe_columns(log_rows) | map(attribute='name') %}

{#- What was listed before still holds while its file, this SQL and the labels kept apart are all unchanged. #}
{%- set labels_digest = 'select ' ~ to_text(sum_of_hashes([
    'prediction_id', 'slice_start', 'label', 'problem', 'probability', 'prediction', 'prediction_problem',
])) ~ ' from ' ~ ref('base_feature_audit__labels') %}
{#- A column can take another's name with no change to a table's files. #}
{%- set listing_version = code_version(
    [log_rows], query_column(labels_digest) if files and has_labels_apart() else describe_columns(log) if by_table_file else []
) %}
{%- set still_valid %}
    select * from {{ this }}
    where listing_version = '{{ listing_version }}' and stamp in (select files.file_stamp from {{ files }} as files)
{%- endset %}
{%- set is_incremental_listing = files and is_reusable(this, 'listing_version') and query_rows(still_valid ~ ' limit 1') %}
{%- do open_only(query_column(
    'select source_file from ' ~ files ~ ' where file_stamp not in (select stamp from (' ~ still_valid ~ ') as listed)'
)) if is_incremental_listing %}

{#- Another pass for repeated ids costs little, except in text. #}
{%- set counts_ids = files and not is_long and query_rows(
    'select 1 from ' ~ files ~ " where holds = 'log' and format != 'parquet' limit 1"
) %}
{%- set changes = relist_changes(log_rows, listing_version, by_table_file) if not files and not is_small_relation %}

with log_rows as (

    select
        *,
        coalesce(late_label, logged_label) as label
    from {{ log_rows }}
    where {{ changes.to_list if changes else 'true' }}

),

deliveries as (

    select
        source_file,
        {{ to_text('table_file' if by_table_file else 'null') }} as table_file,
        {{ to_text('table_file_version' if by_table_file else 'null') }} as table_file_version,
        model_name,
        model_version,
        dataset,
        slice_start,
        period_start,
        count(*) as row_count,
        count(coalesce(label, logged_type)) as labelled_count,
        count(case
            when coalesce(prediction_id, logged_type, label, logged_prediction) is not null or probability is not null
                then 1
        end) as filled_count,
        count(distinct segment) as segment_count,
        {{ any_true('coalesce(weight, 1) != 1') }} as has_weights,
        min(predicted_at) as first_predicted_at,
        min(loaded_at) as first_loaded_at,
        max(loaded_at) as last_loaded_at,
        {{ 'count(distinct ' ~ fast_hash(['prediction_id'] + class_key) ~ ') = count(*) or count(prediction_id) = 0'
            if counts_ids else 'false' }} as has_unique_ids,
        min({{ other_class('label') }}) as least_other_label,
        max({{ other_class('label') }}) as greatest_other_label,
        min({{ other_class('logged_prediction') }}) as least_other_prediction,
        max({{ other_class('logged_prediction') }}) as greatest_other_prediction,
        {{ sum_of_hashes([
            'prediction_id', 'segment', 'predicted_at', 'loaded_at', 'logged_type', 'logged_label', 'logged_prediction',
            'late_label', 'label_problem', 'probability', 'weight', 'base_value',
        ] + class_key) }} as row_digest,
        {{ 'cast(null as decimal(38, 0))' if files else change_digest() }} as change_digest,
        -- What changes when contributions do. With nothing to go by, they count as changed on every run.
        {% if is_small_relation -%}
            {%- set contents = class_key + class_contents(log_rows) %}
            {%- for column in (['feature', 'contribution'] if is_long else ['feature_names', 'feature_contributions']) + value_columns(log_rows) %}
                {%- do contents.append(column if is_long else list_hash(column)) %}
            {%- endfor %}
            {{ to_text(sum_of_hashes(['prediction_id', 'logged_type', 'logged_label', 'probability'] + contents)) }}
        {%- else -%}
            case
                when count(loaded_at) = count(*) then 'loaded_at'
                else {{ "table_file || '" ~ listing_version ~ "' || " ~ to_text('table_file_version')
                    if by_table_file else text_literal(invocation_id) }}
            end
        {%- endif %} as relation_stamp
    from log_rows
    group by
        source_file, model_name, model_version, dataset, slice_start, period_start
        {{- ', table_file, table_file_version' if by_table_file }}

),

files as (

    {% if files -%}
        select * from {{ files }}
        where holds = 'log'
    {%- else -%}
        {{ select_no_rows({'source_file': 'text', 'file_stamp': 'text', 'modified_at': 'time'}) }}
    {%- endif %}

)

select
    deliveries.source_file,
    deliveries.table_file,
    deliveries.table_file_version,
    deliveries.model_name,
    deliveries.model_version,
    deliveries.dataset,
    deliveries.slice_start,
    deliveries.period_start,
    deliveries.row_count,
    deliveries.labelled_count,
    deliveries.filled_count,
    deliveries.segment_count,
    deliveries.has_weights,
    deliveries.first_predicted_at,
    coalesce(deliveries.first_loaded_at, files.modified_at) as first_delivered_at,
    coalesce(deliveries.last_loaded_at, files.modified_at) as last_delivered_at,
    deliveries.has_unique_ids,
    deliveries.least_other_label,
    deliveries.greatest_other_label,
    deliveries.least_other_prediction,
    deliveries.greatest_other_prediction,
    deliveries.row_digest,
    deliveries.change_digest,
    coalesce(files.file_stamp, deliveries.relation_stamp) as stamp,
    {{ 'true' if is_long or has_class_rows(log_rows) else 'false' }} as is_long,
    '{{ listing_version }}' as listing_version
from deliveries
left join files on deliveries.source_file = files.source_file

{% if is_incremental_listing or changes -%}
    union all

    {{ 'select * from ' ~ changes.still_valid if changes else still_valid }}
{%- endif %}
