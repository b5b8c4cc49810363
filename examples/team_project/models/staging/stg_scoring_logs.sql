-- Each version logs its own features. union_relations lines the columns up, and fills the gaps with NULL.
with logs as (

    {{ dbt_utils.union_relations([ref('scoring_log_v1'), ref('scoring_log_v2')], source_column_name=none) }}

)

select
    *,
    'employment' as model_name,
    'test' as dataset
from logs
