{{ config(materialized='ephemeral') }}

{%- set series = 'partition by model_name, model_version, dataset order by period_start' %}
{%- set recent = series ~ ' rows between ' ~ setting('baseline_periods') | int ~ ' preceding and' %}

with totals as (

    select
        model_name,
        model_version,
        dataset,
        period_start,
        {% for population, rows in {
            'positive': "true_class = 'positive'", 'negative': "true_class = 'negative'", 'all': "status != 'unsigned'",
        }.items() -%}
            sum(case when {{ rows }} then predictions else 0 end) as {{ population }}_w,
            sum(case when {{ rows }} then w2 else 0 end) as {{ population }}_w2,
        {% endfor -%}
        sum(case when status != 'unsigned' then row_count else 0 end) as all_rows,
        sum(predictions) as total_w,
        sum(case when status != 'labelled' then predictions else 0 end) / sum(predictions) as pending_share
    from {{ ref('int_feature_audit__prediction_outcomes') }}
    where scope = 'period' and period_start is not null
    group by model_name, model_version, dataset, period_start

),

with_history as (

    select
        *,
        row_number() over ({{ series }}) as period_number,
        min(pending_share) over ({{ recent }} current row) as usual_pending_share,
        sum(positive_w) over ({{ recent }} 1 preceding)
        / nullif(sum(positive_w + negative_w) over ({{ recent }} 1 preceding), 0) as baseline_positive_share
    from totals

),

-- Labels are due only beyond the share that this series never gets, give or take chance.
labels_due as (

    select
        *,
        total_w * greatest(
            pending_share - usual_pending_share - 5 * sqrt(usual_pending_share * (1 - usual_pending_share) / all_rows),
            0
        ) as due_w
    from with_history
    where all_rows > 0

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
        due_w / nullif({{ class }}_w, 0) as {{ class }}_due,
    {% endfor -%}
    {% for population in populations() -%}
        coalesce({{ population }}_w * {{ population }}_w / nullif({{ population }}_w2, 0), 0) as {{ population }}_n,
    {% endfor -%}
    due_w / nullif(positive_w + negative_w, 0) as labelled_due
from labels_due
