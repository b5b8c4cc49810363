{{ config(materialized='ephemeral') }}

select
    statistics.*,
    predictions.has_margin
from {{ ref('int_feature_audit__statistics') }} as statistics
inner join {{ ref('int_feature_audit__accepted_predictions') }} as predictions
    on {{ same_keys('statistics', 'predictions', ['batch_id', 'cell_id']) }}
where statistics.term_kind = 'feature'
