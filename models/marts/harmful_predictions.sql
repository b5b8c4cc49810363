{%- set per_feature = limits().harmful_predictions_per_feature %}
{%- set feature_keys = model_keys() + ['feature'] %}

with cells as (

    select
        *,
        {{ task().outcome }} as outcome
    from {{ ref('int_feature_audit__accepted_features') }}
    where status = 'labelled' and min_help < 0 and {{ list_length('most_harmed') }} > 0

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
        {{ list_item(list_sort(list_transform('worst_cells.least', 'e', field('e.amount', 'double'))), per_feature) }}, 0
    )

),

candidates as (

    {{ select_entries('near_cells', feature_keys + ['period_start', 'segment', 'true_class', 'outcome'], 'most_harmed') }}

),

ranked as (

    select
        {{ feature_keys | join(', ') }},
        name as prediction_id,
        period_start,
        segment,
        true_class,
        outcome,
        {{ rounded('amount - ' ~ tie_breaker('name'), 12) }} as help,
        row_number() over (
            partition by {{ feature_keys | join(', ') }} order by amount asc, name asc, period_start asc
        ) as harm_rank
    from candidates

)

select
    {{ feature_keys | join(', ') }},
    prediction_id,
    period_start,
    segment,
    outcome,
    help,
    harm_rank,
    -- Only binary help gives the contribution back.
    case when {{ 'true' if 'toward_truth' in task() else 'false' }} then {{ toward_truth('true_class') }} * help end
        as contribution
from ranked
where harm_rank <= {{ per_feature }} and help < 0
