{%- set series = model_keys() | join(', ') -%}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_features') }}
    where period_start is not null

),

periods as (

    select * from {{ ref('int_feature_audit__alert_periods') }}

),

metrics as (

    select
        *,
        coalesce(loss_reduction, balanced_score) as worth,
        coalesce(loss_reduction_stderr, balanced_score_stderr) as worth_stderr
    from {{ ref('int_feature_audit__feature_metrics') }}
    where scope = 'period'

),

-- Over all predictions, with or without a label.
-- History from the first release has no sums with the margin, and spreads only under squared weights.
sums as (

    select
        {{ series }},
        period_start,
        feature,
        sum(w_contribution) as w_contribution,
        sum(w_contribution_size) as w_size,
        sum(coalesce(w_contribution_spread, w2_help_spread * w / nullif(w2, 0)) + power(w_contribution, 2) / nullif(w, 0))
            as w_square,
        sum(w_contribution_margin) as w_times_margin,
        count(w_contribution_margin) < count(*) as lacks_margin_sums
    from cells
    group by {{ series }}, period_start, feature

),

features as (

    select distinct {{ series }}, feature
    from sums

),

-- Every feature in every period, so that one that leaves the log is seen as all zeros.
means as (

    select
        periods.*,
        features.feature,
        coalesce(sums.w_contribution, 0) / periods.w as mean,
        coalesce(sums.w_size, 0) / periods.w as size,
        coalesce(sums.w_square, 0) / periods.w as mean_square,
        case when sums.lacks_margin_sums then null else coalesce(sums.w_times_margin, 0) / periods.w end as mean_times_margin,
        {% for metric in ['worth', 'balanced_score'] -%}
            case
                when periods.has_most_labels and metrics.feature is null then 0
                when periods.has_most_labels then metrics.{{ metric }}
            end as {{ metric }},
            coalesce(metrics.{{ metric }}_stderr, 0) * sqrt(1 + power(periods.label_bias / 4, 2)) as {{ metric }}_stderr,
        {% endfor -%}
        metrics.benefit_measure,
        metrics.errors_caused,
        metrics.errors_prevented
    from periods
    inner join features on {{ same_keys('periods', 'features', model_keys()) }}
    left join sums
        on {{ same_keys('features', 'sums', model_keys() + ['feature']) }} and periods.period_start = sums.period_start
    left join metrics
        on {{ same_keys('features', 'metrics', model_keys() + ['feature']) }} and periods.period_start = metrics.period_start

),

-- The rest is the margin without this feature's contribution.
moments as (

    select
        *,
        greatest(mean_square - mean * mean, 0) as variance,
        mean_times_margin - mean_square - mean * (margin_mean - mean) as rest_covariance
    from means

)

select
    {{ series }},
    period_start,
    period_number,
    feature,
    mean,
    size,
    sqrt(variance) as deviation,
    total_mean - mean as rest_mean,
    -- The floors keep rounding from passing for a correlation where the rest, or the whole margin, is constant.
    sqrt(greatest(margin_variance - variance - 2 * coalesce(rest_covariance, 0), 1e-4 * margin_variance, 1e-12))
        as rest_deviation,
    rest_covariance,
    balanced_score,
    balanced_score_stderr,
    worth,
    worth_stderr,
    benefit_measure,
    errors_caused,
    errors_prevented,
    effective_rows,
    has_enough_rows,
    naive_loss
from moments
