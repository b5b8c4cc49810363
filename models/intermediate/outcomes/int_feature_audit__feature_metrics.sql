{%- set peers = scope_keys() | join(', ') -%}
{%- set measures = [
    'importance', 'mean_importance', 'harm_share', 'balanced_score', 'balanced_score_stderr',
    'loss_reduction', 'loss_reduction_stderr', 'benefit', 'benefit_stderr', 'benefit_measure', 'non_zero_count',
    'positive_loss_reduction', 'positive_loss_reduction_stderr', 'negative_loss_reduction', 'negative_loss_reduction_stderr',
    'benefit_positive_share', 'positive_benefit', 'positive_benefit_stderr', 'negative_benefit', 'negative_benefit_stderr',
] -%}

with hit_scores as (

    select * from {{ ref('int_feature_audit__hit_scores') }}

),

verdicts as (

    select * from {{ ref('int_feature_audit__verdicts') }}

),

-- A scope without labels has no verdicts yet.
joined as (

    select
        hit_scores.*,
        verdicts.{{ measures | join(', verdicts.') }},
        coalesce(verdicts.predictions, 0) as predictions,
        coalesce(verdicts.verdict, 'inconclusive') as verdict,
        case when verdicts.loss_reduction is not null then hit_scores.fp_decisive end as fp_caused,
        case when verdicts.loss_reduction is not null then hit_scores.fn_decisive end as fn_caused,
        case when verdicts.loss_reduction is not null then hit_scores.tn_decisive end as fp_prevented,
        case when verdicts.loss_reduction is not null then hit_scores.tp_decisive end as fn_prevented
    from hit_scores
    left join verdicts on {{ same_keys('hit_scores', 'verdicts', scope_keys() + ['feature']) }}

),

scored as (

    select
        *,
        cast(({{ feature_score() }}) as double) as score,
        {{ outcome_weights().FP }} * (fp_prevented - fp_caused) + {{ outcome_weights().FN }} * (fn_prevented - fn_caused)
            as net_errors_prevented
    from joined

),

-- Rounded, so that the order of summing cannot reorder equal values.
ranked as (

    select
        *,
        -- A score of the user's own is not the mean whose error this is.
        case when abs(score - weighted_mean_help) <= 1e-9 * (1 + abs(score)) then weighted_mean_help_stderr end as score_stderr,
        row_number() over (partition by {{ peers }} order by round(score, 10) asc nulls last, feature asc) as score_rank,
        row_number() over (
            partition by {{ peers }}
            order by verdict = 'harmful' desc, verdict = 'idle' asc, round(benefit, 10) asc nulls last, feature asc
        ) as verdict_rank
    from scored

)

select
    {{ peers }},
    feature,
    {{ built_in_metrics() | join(', ') }},
    {% for name, sql in custom_metrics().items() -%}
        ({{ sql }}) as custom_{{ name }},
    {% endfor -%}
    positive_loss_reduction,
    positive_loss_reduction_stderr,
    negative_loss_reduction,
    negative_loss_reduction_stderr,
    benefit_positive_share,
    positive_benefit,
    positive_benefit_stderr,
    negative_benefit,
    negative_benefit_stderr,
    non_zero_count,
    lowest_help,
    mean_importance
from ranked
