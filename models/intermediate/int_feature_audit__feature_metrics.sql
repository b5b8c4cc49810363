{{ config(pre_hook='{{ feature_audit.refuse_bad_input() }}') }}

{%- set peers = scope_keys() | join(', ') %}

with totals as (

    select
        features.*,
        {% for outcome in outcomes() -%}
            scopes.{{ outcome | lower }}_predictions,
        {% endfor -%}
        {% for population in populations() -%}
            {% for sum in ['rows', 'w', 'w2', 'margin_w', 'margin_w2'] -%}
                scopes.{{ population }}_{{ sum }},
            {% endfor -%}
        {% endfor -%}
        scopes.positive_w + scopes.negative_w as predictions,
        scopes.positive_margin_w + scopes.negative_margin_w as margin_predictions,
        features.tp_hits + features.fp_hits + features.tn_hits + features.fn_hits as hits,
        features.tp_help + features.fp_help + features.tn_help + features.fn_help as hit_help,
        features.positive_w_size + features.negative_w_size as total_size
    from {{ ref('int_feature_audit__feature_totals') }} as features
    inner join {{ ref('int_feature_audit__scope_totals') }} as scopes
        on {{ same_keys('features', 'scopes', scope_keys()) }}

),

-- Means without a cutoff divide by all predictions, so an absent value counts as 0.
means as (

    select
        *,
        {% for population in populations() -%}
            {{ population }}_w_mean / nullif({{ population }}_w, 0) as {{ population }}_mean,
            {{ population }}_w_size / nullif({{ population }}_w, 0) as {{ population }}_size,
        {% endfor -%}
        {% for class in ['positive', 'negative'] -%}
            {{ class }}_w_effect / nullif({{ class }}_margin_w, 0) as {{ class }}_loss_reduction,
        {% endfor -%}
        {% for outcome in outcomes() | map('lower') -%}
            {{ outcome }}_help / nullif({{ outcome }}_hits, 0) as {{ outcome }}_score,
        {% endfor -%}
        {% for name, outcome in {'fp_caused': 'fp', 'fn_caused': 'fn', 'fp_prevented': 'tn', 'fn_prevented': 'tp'}.items() -%}
            case when margin_predictions > 0 then {{ outcome }}_decisive end as {{ name }},
        {% endfor -%}
        (tp_hits + tn_hits) / nullif(fp_hits + fn_hits, 0) as true_false_ratio,
        score_w_help / nullif(score_w, 0) as weighted_mean_help,
        total_size / nullif(predictions, 0) as importance,
        (positive_w_mean / nullif(positive_w, 0) - negative_w_mean / nullif(negative_w, 0)) / 2 as balanced_score,
        (positive_w_effect + negative_w_effect) / nullif(margin_predictions, 0) as loss_reduction,
        {{ clip('(total_size - positive_w_mean + negative_w_mean) / nullif(2 * total_size, 0)', 0, 1) }} as harm_share,
        case
            when hits <= 1 then null
            when min_contrib = max_contrib then 0
            else sqrt(abs(hit_help_sq - hit_help * hit_help / hits) / (hits - 1))
        end as contrib_std,
        case
            when value_count < positive_rows + negative_rows and coalesce(min_logged_help, 0) >= 0 then 0
            else min_logged_help
        end as lowest_help
    from totals

),

errors as (

    select
        *,
        cast(({{ feature_score() }}) as double) as score,
        {% for population in populations() -%}
            {% for measure in ['mean', 'size'] -%}
                {{ mean_stderr(
                    population ~ '_' ~ measure, population ~ '_w', population ~ '_w2',
                    population ~ '_w2_' ~ measure, population ~ '_w2_sq'
                ) }} as {{ population }}_{{ measure }}_stderr,
            {% endfor -%}
        {% endfor -%}
        {% for class in ['positive', 'negative'] -%}
            {{ mean_stderr(
                class ~ '_loss_reduction', class ~ '_margin_w', class ~ '_margin_w2',
                class ~ '_w2_effect', class ~ '_w2_effect_sq'
            ) }} as {{ class }}_loss_reduction_stderr,
        {% endfor -%}
        case when positive_rows + negative_rows > 1 then {{ mean_stderr(
            'loss_reduction', 'margin_predictions', '(positive_margin_w2 + negative_margin_w2)',
            '(positive_w2_effect + negative_w2_effect)', '(positive_w2_effect_sq + negative_w2_effect_sq)'
        ) }} end as loss_reduction_stderr,
        count(*) over (partition by {{ peers }}) as feature_count,
        avg(importance) over (partition by {{ peers }}) as mean_importance
    from means

),

-- One value says nothing about spread, and a score of the user's own is not the mean whose error this is.
intervals as (

    select
        *,
        case when score_count > 1 and abs(score - weighted_mean_help) <= 1e-9 * (1 + abs(score)) then {{ mean_stderr(
            'weighted_mean_help', 'score_w', 'score_w2', 'score_w2_help', 'score_w2_help_sq'
        ) }} end as score_stderr,
        case
            when positive_rows > 1 and negative_rows > 1
                then sqrt(power(positive_mean_stderr, 2) + power(negative_mean_stderr, 2)) / 2
        end as balanced_score_stderr,
        {{ critical_z(0.05, 'feature_count') }} as critical_z
    from errors

),

judged as (

    select
        *,
        case
            when importance = 0 or importance < 0.01 * mean_importance then 'idle'
            when loss_reduction is not null then case
                when margin_non_zero_count < 30 or abs(loss_reduction) <= critical_z * loss_reduction_stderr then 'inconclusive'
                when loss_reduction < 0 then 'harmful'
                else 'helpful'
            end
            when non_zero_count < 30 or least(positive_rows, negative_rows) < 10 then 'inconclusive'
            when balanced_score < -critical_z * balanced_score_stderr then 'harmful'
            when balanced_score > critical_z * balanced_score_stderr then 'helpful'
            else 'inconclusive'
        end as verdict,
        -- Rounded, so that the order of summing cannot reorder equal scores.
        row_number() over (partition by {{ peers }} order by round(score, 10) asc nulls last, feature asc) as score_rank
    from intervals

)

select
    {{ peers }},
    feature,
    {{ built_in_metrics() | join(', ') }},
    {% for name, sql in custom_metrics().items() -%}
        ({{ sql }}) as custom_{{ name }},
    {% endfor -%}
    {% for population in populations() -%}
        {{ population }}_mean,
        {{ population }}_mean_stderr,
        {{ population }}_size,
        {{ population }}_size_stderr,
    {% endfor -%}
    positive_loss_reduction,
    positive_loss_reduction_stderr,
    negative_loss_reduction,
    negative_loss_reduction_stderr,
    non_zero_count,
    lowest_help,
    mean_importance
from judged
