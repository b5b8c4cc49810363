-- One row per feature, so that one which harms everywhere cannot crowd out one which harms in a single segment.
select
    * exclude (place),
    row_number() over (partition by log_id order by verdict != 'harmful', benefit, feature) as place
from segments
where segments.place = 1 and benefit is not null
