-- The logs that need attention now, the most urgent first.
with found as (

    select log_id, 1 as urgency, damage as strength from incidents where fails_alert_gate
    union all
    select log_id, 2, -benefit from features where fails_harmful_gate
    union all
    select log_id, 3, -benefit_change from changes where is_open_regression
    union all
    select log_id, 4, rows_rejected from logs where rows_rejected > 0 and is_newest_version is not false
    union all
    select log_id, 5, 0 from unjudged

)

select log_id, (urgency, -strength, log_id) as place
from found
qualify row_number() over (partition by log_id order by urgency, strength desc) = 1
