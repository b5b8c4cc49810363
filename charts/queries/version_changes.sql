select * exclude (compared_log_id) from changes where comparison = 'version'
