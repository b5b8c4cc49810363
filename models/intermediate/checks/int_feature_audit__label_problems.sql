{{ config(materialized='ephemeral') }}

{%- set labels = ref('base_feature_audit__labels') %}
{%- set is_dated = are_labels_dated(labels) %}

with labels as (

    select * from {{ labels }}
    where {{ 'true' if has_labels_apart() else 'false' }}

),

-- The predictions of each model that one label goes to.
uses as (

    select
        labels.prediction_id,
        labels.slice_start,
        labels.has_both_labels,
        log_rows.dataset,
        min(log_rows.period_start) as first_period_start,
        max(log_rows.period_start) as last_period_start
    from {{ ref('stg_feature_audit__log_rows') }} as log_rows
    inner join labels
        on {{ same_keys('log_rows', 'labels', ['prediction_id', 'slice_start'] if is_dated else ['prediction_id']) }}
    where {{ 'false' if setting('one_label_per_id') else 'true' }}
    group by
        labels.prediction_id, labels.slice_start, labels.has_both_labels,
        log_rows.model_name, log_rows.model_version, log_rows.dataset

),

-- Several models may score one case, and share its label. One that scores an id in two periods has two cases.
-- So do two models or datasets, if the labels differ too.
spans as (

    select
        prediction_id,
        case
            when {{ any_true('first_period_start != last_period_start') }} then 'period'
            when has_both_labels and min(first_period_start) != max(last_period_start) then 'period'
            when has_both_labels and min(dataset) != max(dataset) then 'dataset'
        end as span
    from uses
    group by prediction_id, slice_start, has_both_labels

),

partly_dated as (

    select prediction_id
    from labels
    where {{ 'false' if is_dated else 'true' }}
    group by prediction_id
    having count(*) > 1

)

select
    0 as priority,
    {{ text_literal(log_name()) }} || ': prediction_id ' || min(prediction_id) || ' stands for predictions in more than one '
    || span || ', so its label could belong to either (' || {{ to_text('count(*)') }} || ' such ids). Make the ids unique'
    || case when span = 'period' then ', or give the labels a column predicted_at with the time of their prediction' else '' end
    || '. If all predictions of an id do share one label, set feature_audit_one_label_per_id: true.' as message
from spans
where span is not null
group by span

union all

select
    0 as priority,
    'the labels of prediction_id ' || min(prediction_id) || ' differ in predicted_at, but other labels have none. '
    || 'Give every label a readable predicted_at.' as message
from partly_dated
having count(*) > 0
