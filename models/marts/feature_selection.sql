{%- set keys = model_keys() | join(', ') -%}
{%- set worst_first = sort_key('weighted_benefit') ~ ' asc nulls last, feature asc' -%}
{%- set enough_signal = task().get('enough_signal', '2.5 * signal_stderr') -%}

with metrics as (

    select * from {{ ref('int_feature_audit__feature_metrics') }}
    where scope = 'overall'

),

signals as (

    select * from {{ ref('int_feature_audit__signals') }}

),

versions as (

    select * from {{ ref('int_feature_audit__versions') }}

),

-- Among many classes, one can be too rare to show in the whole model's loss.
class_needs as (

    select
        {{ keys }},
        feature,
        count(*) > 2
        and count(case when loss_reduction - 2 * coalesce(loss_reduction_stderr, 0) >= 0.1 * mean_loss then 1 end) > 0
            as is_needed_by_class
    from {{ ref('feature_class_scores') }}
    group by {{ keys }}, feature

),

{% if not task().has_classes -%}
    -- A few wild labels can drown a feature's signal and the squared error that it saves, but not the absolute error.
    errors as (

        select
            {{ keys }},
            sum(w_loss) * sum(predictions) > power(3 * sum(abs(w_error)), 2) as has_wild_errors
        from {{ ref('int_feature_audit__prediction_outcomes') }}
        where scope = 'overall' and status = 'labelled'
        group by {{ keys }}

    ),
{%- endif %}

evidence as (

    select
        metrics.*,
        signals.signal,
        signals.expected_signal,
        signals.signal_alone,
        signals.signal_stderr,
        signals.separation_share,
        signals.first_period_start,
        signals.last_period_start,
        signals.predictions as signal_predictions,
        signals.smaller_class_row_count,
        class_needs.is_needed_by_class,
        {{ 'errors.has_wild_errors,' if not task().has_classes }}
        versions.is_newest_version
    from metrics
    inner join versions on {{ same_keys('metrics', 'versions', model_keys()) }}
    left join signals on {{ same_keys('metrics', 'signals', model_keys() + ['feature']) }}
    left join class_needs on {{ same_keys('metrics', 'class_needs', model_keys() + ['feature']) }}
    {% if not task().has_classes -%}
        left join errors on {{ same_keys('metrics', 'errors', model_keys()) }}
    {%- endif %}

),

-- A feature can go if it tells nothing about the label, and is unlikely to be worth 1% of the loss.
judged as (

    select
        *,
        case
            when {{ 'true' if task().explains_one_class else 'false' }} then 'one_class_explained'
            when coalesce(smaller_class_row_count, 0) < 30 then 'too_few_labels'
            when signal >= {{ enough_signal }} and verdict != 'idle' then 'has_signal'
            when is_needed_by_class and verdict != 'harmful' then 'needed_by_class'
            when verdict = 'idle' then 'idle'
            {% if not task().has_classes -%}
                when has_wild_errors and balanced_score >= 4 * balanced_score_stderr then 'lowers_loss'
            {% endif -%}
            when weighted_benefit + weighted_benefit_stderr >= 0.01 * weighted_loss
                then case when verdict = 'helpful' then 'lowers_loss' else 'too_few_labels' end
            when verdict = 'harmful' then 'harmful'
            else 'no_signal'
        end as own_reason
    from evidence

),

-- Each was judged with all the others in place. Those that predict the label alone may be copies of each other.
candidates as (

    select
        *,
        own_reason in ('harmful', 'no_signal') and signal_alone >= 1.5 * signal_stderr as may_be_copy,
        own_reason in ('harmful', 'no_signal') and separation_share > 0 as may_be_needed
    from judged

),

-- Copies split a signal between them, so the largest is credited with the smaller ones. Weak features add up too.
pooled as (

    select
        *,
        case when may_be_copy then signal - expected_signal end + sum(case when may_be_copy then expected_signal end) over (
            partition by {{ keys }} order by {{ rounded('expected_signal', 10) }}, feature rows unbounded preceding
        ) as signal_with_copies,
        sum(case when may_be_needed then separation_share end) over (
            partition by {{ keys }} order by {{ worst_first }} rows unbounded preceding
        ) as dropped_separation_share
    from candidates

),

reasons as (

    select
        *,
        case
            when signal_with_copies >= {{ enough_signal }} then 'shares_signal'
            when may_be_needed and dropped_separation_share > 0.15 then 'needed_together'
            else own_reason
        end as reason
    from pooled

),

recommended as (

    select
        *,
        case
            when reason in ('harmful', 'no_signal', 'idle') then 'drop'
            when reason in ('too_few_labels', 'one_class_explained') then 'undecided'
            else 'keep'
        end as recommendation
    from reasons

)

select
    {{ keys }},
    feature,
    recommendation,
    reason,
    row_number() over (
        partition by {{ keys }}
        order by recommendation = 'drop' desc, recommendation = 'keep' asc, reason = 'harmful' desc, {{ worst_first }}
    ) as selection_rank,
    verdict,
    signal,
    signal_alone,
    signal_with_copies,
    signal_stderr,
    separation_share,
    weighted_benefit,
    weighted_benefit_stderr,
    benefit_measure,
    net_errors_prevented,
    importance,
    coalesce(signal_predictions, 0) as predictions,
    first_period_start,
    last_period_start,
    is_newest_version
from recommended
