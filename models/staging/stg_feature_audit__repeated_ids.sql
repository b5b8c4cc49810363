-- A hash keeps this small. Two ids that share one are merely looked at more closely.
select
    period_start,
    {{ identity_hash() }} as identity_hash
from {{ ref('stg_feature_audit__log_rows') }}
where prediction_id is not null
group by period_start, {{ identity_hash() }}
having count(*) > 1
