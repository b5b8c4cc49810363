{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() + ['period_start', 'feature'] %}

with shifts as (

    select
        *,
        has_size_shifted and (not has_mean_shifted or size_z > mean_z) as is_about_size,
        greatest(
            case when has_mean_shifted then mean_z else 0 end, case when has_size_shifted then size_z else 0 end
        ) as z
    from {{ ref('int_feature_audit__shifts') }}

),

ranked_shifts as (

    select
        *,
        row_number() over (partition by {{ keys | join(', ') }} order by round(z, 6) desc, population asc) as clarity,
        case when is_about_size then size_before else mean_before end as value_before,
        case when is_about_size then size_now else mean_now end as value_now
    from shifts

),

per_feature as (

    select
        {{ keys | join(', ') }},
        max(z) as z_score,
        max(case when z > 0 then abs(value_now - value_before) else 0 end) as shift_size,
        max(went_silent) as went_silent,
        max(appeared) as appeared,
        max(case when population = 'all' then size_before end) as size_before,
        max(case when population = 'all' then size_now end) as size_now,
        max(case when clarity = 1 then population end) as population,
        max(case when clarity = 1 then is_about_size end) as is_about_size,
        max(case when clarity = 1 then value_before end) as value_before,
        max(case when clarity = 1 then value_now end) as value_now
    from ranked_shifts
    group by {{ keys | join(', ') }}

),

-- A changed class balance alone makes features look harmful, so the harm must hold at the baseline's balance too.
harm as (

    select
        per_feature.*,
        periods.all_rows,
        metrics.loss_reduction,
        metrics.balanced_score,
        metrics.fp_caused + metrics.fn_caused as errors_caused,
        metrics.fp_prevented + metrics.fn_prevented as errors_prevented,
        coalesce(
            metrics.verdict = 'harmful' and periods.positive_n is not null and periods.negative_n is not null
            and (
                metrics.loss_reduction is null
                or {{ loss_reduction_at('metrics', 'periods.baseline_positive_share') }}
                < -2 * sqrt({{ loss_reduction_error_at('metrics', 'periods.baseline_positive_share') }})
            ),
            false
        ) as is_harmful,
        coalesce(
            metrics.balanced_score < -greatest(5 * metrics.balanced_score_stderr, 0.25 * metrics.importance, 0.1 * metrics.mean_importance),
            false
        ) as is_inverted
    from per_feature
    inner join {{ ref('int_feature_audit__alert_periods') }} as periods
        on {{ same_keys('per_feature', 'periods', model_keys() + ['period_start']) }}
    left join {{ ref('int_feature_audit__feature_metrics') }} as metrics
        on {{ same_keys('per_feature', 'metrics', keys) }}

),

-- Slight harm that was always there is a verdict, not news. Harm that began with a shift alerts while it lasts.
onsets as (

    select
        *,
        max(is_harmful and (z_score > 0 or is_inverted)) over (
            partition by model_name, model_version, dataset, feature order by period_start rows unbounded preceding
        ) as has_turned
    from harm

)

select
    *,
    case
        when is_harmful and has_turned then 'turned_harmful'
        when went_silent then 'went_silent'
        when appeared then 'appeared'
        when z_score > 0 then 'shifted'
    end as alert
from onsets
