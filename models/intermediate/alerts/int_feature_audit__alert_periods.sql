{{ config(materialized='ephemeral') }}

{%- set series = 'partition by model_name, model_version, dataset order by period_start' %}
{%- set baseline = series ~ ' rows between ' ~ setting('baseline_periods') | int ~ ' preceding and 1 preceding' %}

with periods as (

    select
        *,
        positive_w + negative_w + pending_predictions as total_w,
        pending_predictions / (positive_w + negative_w + pending_predictions) as pending_share
    from {{ ref('int_feature_audit__scope_totals') }}
    where scope = 'period' and period_start is not null

),

with_history as (

    select
        *,
        row_number() over ({{ series }}) as period_number,
        min(pending_share) over ({{ series }} rows unbounded preceding) as usual_pending_share,
        sum(positive_w) over ({{ baseline }})
        / nullif(sum(positive_w + negative_w) over ({{ baseline }}), 0) as baseline_positive_share
    from periods

),

-- Labels seldom arrive in random order. A class is compared only once the labels still due, beyond the
-- share that this series never gets, are too few to bend its means.
labels_due as (

    select
        *,
        total_w * (
            pending_share - usual_pending_share
            - 5 * sqrt(usual_pending_share * (1 - usual_pending_share) / greatest(all_rows, 1))
        ) as due_w
    from with_history

)

select
    model_name,
    model_version,
    dataset,
    period_start,
    period_number,
    baseline_positive_share,
    all_rows,
    {% for class in ['positive', 'negative'] -%}
        case when due_w <= 0.05 * {{ class }}_w then {{ class }}_w * {{ class }}_w / nullif({{ class }}_w2, 0) end as {{ class }}_n,
    {% endfor -%}
    all_w * all_w / nullif(all_w2, 0) as all_n
from labels_due
