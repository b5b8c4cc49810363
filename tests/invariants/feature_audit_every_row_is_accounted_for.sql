select *
from {{ ref('feature_audit', 'input_audit') }}
where not coalesce(rows_read = rows_labelled + rows_pending + rows_duplicated + rows_zero_weight + rows_rejected, false)
