{{ config(materialized='ephemeral') }}

-- A reader that misses one file's header gives that file no values in the columns of the others.
select
    0 as priority,
    source_file || ' has rows, but none has an id, an outcome or a prediction. '
    || 'Check that its header names its columns, and that all its lines have as many cells.' as message
from {{ ref('stg_feature_audit__deliveries') }}
group by source_file
having sum(filled_count) = 0
