{%- do validate_settings() -%}
{%- set source = open_labels() -%}

with labels as (

    select
        {{ source.file }} as source_file,
        {{ read_id(source.roles.prediction_id) }} as prediction_id,
        {{ read_class(source.roles.label) }} as label,
        {{ read_time(source.roles.labeled_at) }} as labeled_at,
        {{ unreadable_time(source.roles.labeled_at) }} as unreadable_cell
    from {{ source.relation }}

),

-- Most ids have one label. Only the others need their history sorted.
per_id as (

    select
        prediction_id,
        min(label) as label,
        min(coalesce(label, '')) != max(coalesce(label, '')) as was_corrected,
        min('in ' || source_file || ', ' || unreadable_cell) as problem
    from labels
    where prediction_id is not null
    group by prediction_id

),

corrections as (

    select
        labels.*,
        rank() over (partition by labels.prediction_id order by labels.labeled_at desc nulls last) as recency
    from labels
    inner join per_id on labels.prediction_id = per_id.prediction_id
    where per_id.was_corrected

),

latest as (

    select
        prediction_id,
        min(label) as label,
        case
            when min(label) != max(label)
                then
                    min(source_file) || ' labels it both "' || min(label) || '" and "' || max(label)
                    || '". Give the correction a later labeled_at'
        end as problem
    from corrections
    where recency = 1
    group by prediction_id

)

select
    per_id.prediction_id,
    case when per_id.was_corrected then latest.label else per_id.label end as label,
    coalesce(per_id.problem, latest.problem) as problem
from per_id
left join latest on per_id.prediction_id = latest.prediction_id
