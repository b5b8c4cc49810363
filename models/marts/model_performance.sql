{{ config(pre_hook='{{ feature_audit.refuse_bad_input() }}') }}

with periods as (

    select
        *,
        positive_w + negative_w as predictions
    from {{ ref('int_feature_audit__scope_totals') }}
    where scope = 'period'

)

select
    periods.model_name,
    periods.model_version,
    periods.dataset,
    periods.period_start,
    periods.predictions,
    periods.pending_predictions,
    periods.tp_predictions as tp,
    periods.fp_predictions as fp,
    periods.tn_predictions as tn,
    periods.fn_predictions as fn,
    periods.tp_predictions / nullif(periods.tp_predictions + periods.fp_predictions, 0) as precision,
    periods.tp_predictions / nullif(periods.positive_w, 0) as recall,
    (periods.tp_predictions + periods.tn_predictions) / nullif(periods.predictions, 0) as accuracy,
    periods.predictions / (periods.predictions + periods.pending_predictions) as label_coverage,
    ndcg.attribution_ndcg
from periods
left join {{ ref('int_feature_audit__attribution_ndcg') }} as ndcg
    on {{ same_keys('periods', 'ndcg', model_keys() + ['period_start']) }}
