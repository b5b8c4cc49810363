{%- set keys = model_keys() + ['period_start', 'feature'] %}
{%- set period = 'partition by model_name, model_version, dataset, period_start' %}
{%- set so_far = 'partition by model_name, model_version, dataset, feature order by period_start rows unbounded preceding' %}

with shifts as (

    select
        *,
        has_size_shifted and (not has_mean_shifted or round(size_z, 6) > round(mean_z, 6)) as is_about_size,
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
        case when max(z > 0 or went_silent or appeared) then max(movement) else 0 end as movement,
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

-- A broken feature moves those that it interacts with, but far less. A shift that is large in itself is no echo.
echoes as (

    select
        *,
        z_score > 0
        and movement < max(movement) over ({{ period }}) / 4
        and movement < avg(size_before) over ({{ period }}) / 2 as is_echo
    from per_feature

),

-- A changed class balance alone makes features look harmful, so harm is weighed at the baseline's balance.
evidence as (

    select
        echoes.*,
        periods.period_number,
        periods.all_rows,
        metrics.verdict,
        metrics.loss_reduction,
        metrics.balanced_score,
        metrics.benefit,
        metrics.fp_caused + metrics.fn_caused as errors_caused,
        metrics.fp_prevented + metrics.fn_prevented as errors_prevented,
        periods.labelled_due <= 0.25 as has_most_labels,
        coalesce({{ loss_reduction_at('metrics', 'periods.baseline_positive_share') }}, metrics.balanced_score)
            as rebalanced_benefit,
        coalesce(
            sqrt({{ loss_reduction_error_at('metrics', 'periods.baseline_positive_share') }}), metrics.balanced_score_stderr
        ) as rebalanced_benefit_stderr,
        periods.positive_due <= 0.05 and periods.negative_due <= 0.05
        and metrics.balanced_score < -5 * metrics.balanced_score_stderr
        and metrics.balanced_score < -0.25 * metrics.importance
        and metrics.balanced_score < -0.1 * metrics.mean_importance as is_inverted
    from echoes
    inner join {{ ref('int_feature_audit__alert_periods') }} as periods
        on {{ same_keys('echoes', 'periods', model_keys() + ['period_start']) }}
    left join {{ ref('int_feature_audit__feature_metrics') }} as metrics
        on {{ same_keys('echoes', 'metrics', keys) }}

),

-- Slight harm that was always there is a verdict, not news, so it must begin with a shift.
-- It takes less evidence to go on than to begin, or the alert would flicker.
harm as (

    select
        *,
        has_most_labels and verdict = 'harmful' and rebalanced_benefit < -2 * rebalanced_benefit_stderr
        and ((z_score > 0 and not is_echo) or is_inverted) as harm_begins,
        (has_most_labels or z_score > 0) and rebalanced_benefit < -rebalanced_benefit_stderr
        and benefit < 0 as harm_goes_on,
        has_most_labels and rebalanced_benefit >= 0 as harm_ends
    from evidence

),

episodes as (

    select
        *,
        harm_goes_on
        and max(case when harm_begins then period_number else 0 end) over ({{ so_far }})
        > max(case when harm_ends then period_number else 0 end) over ({{ so_far }}) as has_turned
    from harm

),

-- Once harm has become the baseline, its repair is a shift too, and moves the neighbours back.
repairs as (

    select
        *,
        harm_ends and period_number - max(case when has_turned and z_score = 0 then period_number end) over ({{ so_far }})
        <= {{ setting('baseline_periods') | int }} as is_repaired
    from episodes

),

judged as (

    select
        *,
        case
            when has_turned then 'turned_harmful'
            when went_silent then 'went_silent'
            when appeared then 'appeared'
            when z_score > 0 and movement > max(case when is_repaired then movement else -1 end) over ({{ period }})
                then 'shifted'
        end as alert
    from repairs

)

select
    {{ keys | join(', ') }},
    period_number,
    alert,
    benefit,
    is_echo,
    movement,
    z_score,
    population,
    is_about_size,
    value_before,
    value_now,
    size_before,
    size_now,
    loss_reduction,
    balanced_score,
    errors_caused,
    errors_prevented,
    all_rows
from judged
where alert is not null
