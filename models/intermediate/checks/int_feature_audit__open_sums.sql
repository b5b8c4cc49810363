-- Frozen days passed the checks when they were stored, and can no longer be corrected.
select sums.*
from {{ ref('int_feature_audit__prediction_sums') }} as sums
inner join {{ ref('int_feature_audit__scanned_batches') }} as batches on sums.batch_id = batches.batch_id
where not batches.is_settled
