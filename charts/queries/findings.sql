-- What needs attention now, most urgent log first. Retired versions and accepted findings are left out.
with found as (

    select log_id, 1 as urgency, damage as strength from incidents where fails_alert_gate
    union all
    select log_id, 2, -effect from scores where fails_harmful_gate
    union all
    select log_id, 3, -effect from comparisons where is_regression
    union all
    select log_id, 4, rows_rejected from logs where rows_rejected > 0 and is_newest_version is not false
    union all
    select log_id, 5, 0 from unjudged

)

select log_id
from found
qualify row_number() over (partition by log_id order by urgency, strength desc) = 1
order by urgency, strength desc, log_id
