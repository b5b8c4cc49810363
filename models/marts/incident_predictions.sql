{%- set keys = model_keys() + ['feature', 'opened_at'] %}

with incidents as (

    select * from {{ ref('int_feature_audit__incident_periods') }}

),

features as (

    select
        *,
        {{ task().outcome }} as outcome
    from {{ ref('int_feature_audit__accepted_features') }}
    where status = 'labelled' and min_help < 0

),

cells as (

    select
        features.*,
        incidents.opened_at
    from features
    inner join incidents on {{ same_keys('features', 'incidents', model_keys() + ['feature', 'period_start']) }}

),

candidates as (

    {{ select_entries('cells', keys + ['period_start', 'segment', 'outcome'], 'most_harmed') }}

),

ranked as (

    select
        {{ keys | join(', ') }},
        name as prediction_id,
        period_start,
        segment,
        outcome,
        {{ rounded('amount - ' ~ tie_breaker('name'), 12) }} as help,
        row_number() over (
            partition by {{ keys | join(', ') }} order by amount asc, name asc, period_start asc
        ) as harm_rank
    from candidates

)

select * from ranked
where harm_rank <= {{ limits().harmful_predictions_per_feature }} and help < 0
