{%- set labels = ref('stg_feature_audit__labels') -%}
{%- set files = survey_files(labels) -%}
{%- set layout = log_layout(files.new | list) -%}
{%- do log_layout_in_use(layout) -%}
{#- Refuses an unreadable shape now, before anything is planned. -#}
{%- do contribution_shape(layout) -%}

with log_rows as (

    {{ select_log_rows(layout, labels, with_contributions=false) }}

),

classes as (

    select
        *,
        coalesce(late_label, logged_label) as label
    from log_rows

),

cells as (

    select
        source_file,
        model_name,
        model_version,
        dataset,
        segment,
        slice_start,
        period_start,
        count(*) as row_count,
        count(coalesce(label, logged_type)) as labelled_count,
        count_if(coalesce(prediction_id, logged_type, label, logged_prediction) is not null or probability is not null)
            as filled_count,
        count(loaded_at) as stamped_count,
        count_if(weight != 1) as weighted_count,
        min(predicted_at) as first_predicted_at,
        max(base_value_column) as base_value_column,
        {% for column in ['label', 'logged_prediction'] -%}
            min({{ other_class(column) }}) as least_other_{{ column }},
            max({{ other_class(column) }}) as greatest_other_{{ column }},
        {% endfor -%}
        {{ sum_of_hashes([
            'prediction_id', 'predicted_at', 'loaded_at', 'logged_type', 'logged_label', 'logged_prediction',
            'late_label', 'label_problem', 'probability', 'weight', 'base_value',
        ]) }} as digest
    from classes
    group by source_file, model_name, model_version, dataset, segment, slice_start, period_start

),

stamps as (

    {{ select_file_stamps(files.new) }}

)

select
    cells.*,
    {{ 'true' if layout.shape == 'long' else 'false' }} as is_long,
    stamps.file_stamp,
    {{ text_literal(files.context) }} as context
from cells
left join stamps on cells.source_file = stamps.source_file

{% if files.kept -%}
    union all

    select * from {{ this }}
    where source_file in ({{ text_literals(files.kept) | join(', ') }})
{%- endif %}
