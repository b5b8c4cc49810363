with cells as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status in ('labelled', 'pending', 'unsigned')

)

select
    model_name,
    model_version,
    dataset,
    {{ scope_name() }} as scope,
    period_start,
    segment,
    status,
    true_class,
    predicted_class,
    {{ task().outcome }} as outcome,
    min(first_predicted_at) as first_predicted_at,
    {{ any_true('lacks_threshold') }} as lacks_threshold,
    sum(row_count) as row_count,
    sum(w) as predictions,
    sum(w2) as w2,
    sum(w_margin - w_label) as w_error,
    sum(case when has_margin then w_loss end) as w_loss,
    sum(case when has_margin and w_loss is not null then w end) as loss_w,
    sum(case when has_margin then w else 0 end) as margin_w,
    sum(case when has_margin then w2 else 0 end) as margin_w2
from cells
group by {{ scope_sets(['status', 'true_class', 'predicted_class']) }}  -- noqa: PRS
