{%- set keys = model_keys() + ['feature', 'true_class'] -%}

with classes as (

    select
        *,
        count(*) over (partition by {{ model_keys() | join(', ') }}) as test_count
    from {{ ref('int_feature_audit__feature_classes') }}
    where scope = 'overall' and {{ 'true' if task().has_classes else 'false' }}

),

outcomes as (

    select
        {{ keys | join(', ') }},
        sum(hits) as hits,
        sum(hit_help) / nullif(sum(hits), 0) as score,
        {{ any_true('lacks_threshold') }} as lacks_threshold,
        sum(case when true_class = predicted_class then 0 else w_decisive end) as errors_caused,
        sum(case when true_class = predicted_class then w_decisive else 0 end) as errors_prevented
    from {{ ref('int_feature_audit__feature_outcomes') }}
    where scope = 'overall'
    group by {{ keys | join(', ') }}

)

select
    classes.model_name,
    classes.model_version,
    classes.dataset,
    classes.true_class,
    classes.feature,
    case
        when classes.row_count < 10 or classes.margin_non_zero_count < 10 then 'inconclusive'
        when abs(classes.loss_reduction) > {{ critical_z(0.05, 'classes.test_count') }} * classes.loss_reduction_stderr
            then case when classes.loss_reduction > 0 then 'helps' else 'harms' end
        else 'inconclusive'
    end as effect,
    classes.loss_reduction,
    case when classes.row_count > 1 then classes.loss_reduction_stderr end as loss_reduction_stderr,
    losses.mean_loss,
    classes.mean_help,
    case when classes.row_count > 1 then classes.mean_help_stderr end as mean_help_stderr,
    outcomes.score,
    outcomes.hits,
    classes.predictions,
    classes.importance,
    case when classes.margin_w > 0 and not outcomes.lacks_threshold then outcomes.errors_caused end as errors_caused,
    case when classes.margin_w > 0 and not outcomes.lacks_threshold then outcomes.errors_prevented end as errors_prevented
from classes
inner join outcomes on {{ same_keys('classes', 'outcomes', keys) }}
inner join {{ ref('int_feature_audit__classes') }} as losses
    on {{ same_keys('classes', 'losses', scope_keys() + ['true_class']) }}
