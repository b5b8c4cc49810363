{{ config(pre_hook='{{ feature_audit.refuse_bad_input() }}') }}

-- depends_on: {{ ref('int_feature_audit__feature_metrics') }}

{%- set per_feature = limits().harmful_predictions_per_feature %}
{%- set feature_keys = model_keys() + ['feature'] %}

with cells as (

    select * from {{ ref('int_feature_audit__statistics') }}
    where
        status in ('TP', 'FP', 'TN', 'FN') and not is_bias and min_help < 0 and {{ list_length('examples') }} > 0
        and batch_id in (select planned.batch_id from {{ ref('stg_feature_audit__batches') }} as planned)

),

-- The few worst predictions lie in the few worst cells, so the others need not be unpacked.
worst_cells as (

    select
        {{ feature_keys | join(', ') }},
        {{ least_entries('status', 'min_help', per_feature) }} as least
    from cells
    group by {{ feature_keys | join(', ') }}

),

near_cells as (

    select cells.*
    from cells
    inner join worst_cells on {{ same_keys('cells', 'worst_cells', feature_keys) }}
    where cells.min_help <= 1e-7 + coalesce(
        {{ list_item(list_sort(list_transform('worst_cells.least', 'e', 'e.amount')), per_feature) }}, 0
    )

),

candidates as (

    {{ select_entries('near_cells', feature_keys + ['period_start', 'segment', 'status'], 'examples') }}

),

ranked as (

    select
        {{ feature_keys | join(', ') }},
        entry.name as prediction_id,
        period_start,
        segment,
        status as outcome,
        round(entry.amount - {{ tie_breaker('entry.name') }}, 12) as help,
        row_number() over (
            partition by {{ feature_keys | join(', ') }} order by entry.amount asc, entry.name asc, period_start asc
        ) as harm_rank
    from candidates

)

select
    *,
    case when outcome in ('TP', 'FN') then help else -help end as contribution
from ranked
where harm_rank <= {{ per_feature }}
