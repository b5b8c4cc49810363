{{ materialized_as('table') }}

-- depends_on: {{ source('feature_audit', 'labels') }}

{%- do validate_settings() %}
{%- set source = select_source('labels') %}
{%- set columns = label_roles(source, ref('base_feature_audit__log')) %}
{%- set cells = kept_cells(columns, ['predicted_at', 'labeled_at', 'probability']) %}
{%- set prediction = ['prediction_id', 'slice_start'] %}

with source as (

    {{ source }}

),

typed as (

    select
        feature_audit_file as source_file,
        {{ read_id(columns.prediction_id) }} as prediction_id,
        {{ read_time(columns.predicted_at) }} as predicted_at,
        {{ read_label(columns.label) }} as label,
        {{ read_label(columns.prediction) }} as prediction,
        {% for cell in cells.values() -%}
            {{ cell.source_sql }} as {{ cell.sql }},
        {% endfor -%}
        {{ read_number(columns.probability) }} as probability,
        {{ read_time(columns.labeled_at) }} as labeled_at
    from source

),

labels as (

    select
        *,
        {{ truncate_time(slice_unit(), 'predicted_at') }} as slice_start,
        {{ unreadable_number(cells.probability, 'probability') }} as unreadable_probability,
        coalesce(
            {{ unreadable_time(cells.labeled_at, 'labeled_at') }},
            {{ unreadable_time(cells.predicted_at, 'predicted_at') }}
        ) as unreadable_cell
    from {{ computed_once('typed') }}

),

-- Most predictions have one label. Only the others need their history sorted.
per_prediction as (

    select
        prediction_id,
        slice_start,
        min(label) as label,
        min(coalesce(label, '')) != max(coalesce(label, '')) as was_corrected,
        coalesce(min(label) != max(label), false) as has_both_labels,
        min('in ' || source_file || ', ' || unreadable_cell) as problem,
        min(prediction) as prediction,
        min(probability) as probability,
        case
            when min(prediction) != max(prediction) or min(probability) != max(probability)
                then min(source_file) || ' gives it two predictions or probabilities. Keep one, or put them in the log'
            else min('in ' || source_file || ', ' || unreadable_probability)
        end as prediction_problem
    from labels
    where prediction_id is not null
    group by prediction_id, slice_start

),

corrections as (

    select
        labels.*,
        rank() over (
            partition by labels.prediction_id, labels.slice_start order by labels.labeled_at desc nulls last
        ) as recency
    from labels
    inner join per_prediction on {{ same_keys('labels', 'per_prediction', prediction) }}
    where per_prediction.was_corrected

),

latest as (

    select
        prediction_id,
        slice_start,
        min(label) as label,
        case
            when min(label) != max(label)
                then
                    min(source_file) || ' labels it both "' || min(label) || '" and "' || max(label)
                    || '". Give a correction a later labeled_at. If ids repeat, add predicted_at to the labels'
        end as problem
    from corrections
    where recency = 1
    group by prediction_id, slice_start

)

select
    per_prediction.prediction_id,
    per_prediction.slice_start,
    case when per_prediction.was_corrected then latest.label else per_prediction.label end as label,
    per_prediction.has_both_labels,
    per_prediction.prediction,
    per_prediction.probability,
    per_prediction.prediction_problem,
    coalesce(per_prediction.problem, latest.problem) as problem
from per_prediction
left join latest on {{ same_keys('per_prediction', 'latest', prediction) }}
