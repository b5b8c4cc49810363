-- Summed help must give back the probabilities that the log holds, and these are never negative.
select *
from {{ ref('feature_audit', 'int_feature_audit__prediction_sums') }}
where w_probability < 0
