{%- set peers = scope_keys() | join(', ') -%}
{%- set measures = [
    'importance', 'mean_importance', 'harm_share', 'balanced_score', 'balanced_score_stderr',
    'loss_reduction', 'loss_reduction_stderr', 'benefit_measure', 'help_size', 'non_zero_count',
    'weighted_benefit', 'weighted_benefit_stderr', 'weighted_loss', 'label_scale',
] -%}

with hit_scores as (

    select * from {{ ref('int_feature_audit__hit_scores') }}

),

verdicts as (

    select * from {{ ref('int_feature_audit__verdicts') }}

),

value_verdicts as (

    select * from {{ ref('int_feature_audit__value_verdicts') }}

),

-- A scope without labels has no verdicts yet.
joined as (

    select
        hit_scores.*,
        verdicts.{{ measures | join(', verdicts.') }},
        coalesce(verdicts.predictions, 0) as predictions,
        {% for column in ['verdict', 'benefit', 'benefit_stderr'] -%}
            coalesce(
                case when hit_scores.scope = 'value' then value_verdicts.{{ column }} else verdicts.{{ column }} end,
                {{ "'inconclusive'" if column == 'verdict' else 'null' }}
            ) as {{ column }},
        {% endfor -%}
        verdicts.loss_reduction is not null and not hit_scores.lacks_threshold as has_decisions
    from hit_scores
    left join verdicts on {{ same_keys('hit_scores', 'verdicts', scope_keys() + ['feature']) }}
    left join value_verdicts
        on
            {{ same_keys('hit_scores', 'value_verdicts', model_keys() + ['feature']) }}
            and hit_scores.segment = value_verdicts.value_label and hit_scores.scope = 'value'

),

scored as (

    select
        *,
        {{ to_double('(' ~ feature_score() ~ ')') }} as score,
        case when has_decisions then fp_decisive end as fp_caused,
        case when has_decisions then fn_decisive end as fn_caused,
        case when has_decisions then tn_decisive end as fp_prevented,
        case when has_decisions then tp_decisive end as fn_prevented,
        case when has_decisions then wrong_decisive end as errors_caused,
        case when has_decisions then right_decisive end as errors_prevented,
        case when has_decisions then net_decisive end as net_errors_prevented
    from joined

),

ranked as (

    select
        *,
        -- A score of the user's own is not the mean whose error this is.
        case when abs(score - weighted_mean_help) <= 1e-9 * (1 + abs(score)) then weighted_mean_help_stderr end as score_stderr,
        row_number() over (partition by {{ peers }} order by {{ sort_key('score') }} asc nulls last, feature asc) as score_rank,
        row_number() over (
            partition by {{ peers }}
            order by verdict = 'harmful' desc, verdict = 'idle' asc, {{ sort_key('benefit') }} asc nulls last, feature asc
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
    weighted_benefit,
    weighted_benefit_stderr,
    weighted_loss,
    label_scale,
    non_zero_count,
    lowest_help,
    help_size,
    mean_importance
from ranked
