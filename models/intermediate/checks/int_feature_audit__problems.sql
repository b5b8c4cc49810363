with problems as (

    select * from {{ ref('int_feature_audit__history_problems') }}
    union all
    select * from {{ ref('int_feature_audit__file_problems') }}
    union all
    select * from {{ ref('int_feature_audit__label_problems') }}
    union all
    select * from {{ ref('int_feature_audit__row_problems') }}
    union all
    select * from {{ ref('int_feature_audit__value_problems') }}
    {% for check in task().checks -%}
        union all
        select * from {{ ref('int_feature_audit__' ~ check) }}
    {% endfor %}

)

select
    *,
    '{{ invocation_id }}' as run_id
from problems
