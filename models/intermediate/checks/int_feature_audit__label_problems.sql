{{ config(materialized='ephemeral') }}

{%- set labels = ref('base_feature_audit__labels') %}
{%- set is_matched_by_id_alone = has_labels_apart() and not are_labels_dated(labels) %}

with labels as (

    select
        prediction_id,
        count(*) as time_count,
        max(has_both_labels) as has_both_labels
    from {{ labels }}
    where {{ 'true' if is_matched_by_id_alone else 'false' }}
    group by prediction_id

),

uses as (

    select
        log_rows.prediction_id,
        log_rows.dataset,
        min(log_rows.period_start) as first_period_start,
        max(log_rows.period_start) as last_period_start,
        max(labels.has_both_labels) as has_both_labels
    from {{ ref('stg_feature_audit__log_rows') }} as log_rows
    inner join labels on log_rows.prediction_id = labels.prediction_id
    where {{ 'false' if setting('one_label_per_id') else 'true' }}
    group by log_rows.prediction_id, log_rows.model_name, log_rows.model_version, log_rows.dataset

),

-- Several models may score one case, and share its label. One that scores an id in two periods has two cases.
-- So do two models, if the labels differ too.
ambiguous as (

    select prediction_id
    from uses
    group by prediction_id
    having
        max(first_period_start != last_period_start)
        or (max(has_both_labels) and (min(first_period_start) != max(last_period_start) or min(dataset) != max(dataset)))

)

select
    0 as priority,
    {{ text_literal(log_name()) }} || ': prediction_id ' || min(prediction_id) || ' stands for predictions in more than '
    || 'one period or dataset, so its label could belong to either (' || {{ to_text('count(*)') }} || ' such ids). '
    || 'Give every label the predicted_at of its prediction, or make the ids unique. '
    || 'If all predictions of an id do share one label, set feature_audit_one_label_per_id: true.' as message
from ambiguous
having count(*) > 0

union all

select
    0 as priority,
    'the labels of prediction_id ' || min(prediction_id) || ' differ in predicted_at, but other labels have none. '
    || 'Give every label a readable predicted_at.' as message
from labels
where time_count > 1
having count(*) > 0
