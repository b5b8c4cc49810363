{{ config(pre_hook='{{ feature_audit.refuse_bad_input() }}') }}

-- depends_on: {{ ref('int_feature_audit__accepted_batches') }}

select
    model_name,
    model_version,
    dataset,
    period_start,
    segment,
    {{ scope_name() }} as scope,
    min(first_predicted_at) as first_predicted_at,
    {% for outcome in outcomes() -%}
        sum(case when status = '{{ outcome }}' then w else 0 end) as {{ outcome | lower }}_predictions,
    {% endfor -%}
    {% for population, statuses in populations().items() -%}
        sum(case when status in {{ statuses }} then row_count else 0 end) as {{ population }}_rows,
        sum(case when status in {{ statuses }} then w else 0 end) as {{ population }}_w,
        sum(case when status in {{ statuses }} then w2 else 0 end) as {{ population }}_w2,
        sum(case when status in {{ statuses }} and has_margin then w else 0 end) as {{ population }}_margin_w,
        sum(case when status in {{ statuses }} and has_margin then w2 else 0 end) as {{ population }}_margin_w2,
    {% endfor -%}
    sum(case when status in ('pending', 'unsigned') then w else 0 end) as pending_predictions
from {{ ref('int_feature_audit__prediction_totals') }}
where status in ('TP', 'FP', 'TN', 'FN', 'pending', 'unsigned')
group by {{ scope_sets() }}  -- noqa: PRS
