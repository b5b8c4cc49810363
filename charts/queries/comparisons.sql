-- A feature's comparisons, on whichever side this log stands.
select
    unnest([log_id, compared_log_id]) as log_id,
    * exclude (log_id, compared_log_id, is_open_regression, place),
    (comparison != 'version', changes.log_id) as place
from changes
