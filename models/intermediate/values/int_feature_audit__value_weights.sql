{{ config(materialized='ephemeral') }}

{%- set series = model_keys() | join(', ') %}
{%- set feature = series ~ ', feature' %}
{%- set range = feature ~ ', value_label' %}
{%- set has_sides = 'is_over' in task() %}

with classes as (

    {% set whole %}partition by {{ series }}{% endset -%}
    select
        {{ series }},
        true_class,
        calibrated_share * sum(predictions) over ({{ whole }}) / predictions as calibrated_weight,
        sum(predictions * mean_loss) over ({{ whole }}) / sum(predictions) over ({{ whole }}) as model_loss
    from {{ ref('int_feature_audit__classes') }}
    where scope = 'overall'

),

-- Without a margin there is only help, which four sound features in ten lack somewhere. Such ranges get no verdict.
outcomes as (

    select
        *,
        {{ task().is_over if has_sides else 'true_class' }} as side
    from {{ ref('int_feature_audit__value_outcomes') }}
    where true_class is not null and margin_w > 0

),

counted as (

    {% set in_range %}partition by outcomes.{{ range.replace(', ', ', outcomes.') }}{% endset -%}
    select
        outcomes.*,
        classes.calibrated_weight,
        classes.model_loss,
        sum(outcomes.w_loss_reduction) over ({{ in_range }}) / sum(outcomes.margin_w) over ({{ in_range }}) as logged_benefit
    from outcomes
    left join classes on {{ same_keys('outcomes', 'classes', model_keys() + ['true_class']) }}

),

-- Harm can span several ranges. Suspects are those that harm as logged, up to half the predictions.
suspects as (

    select
        *,
        logged_benefit < 0 and 2 * sum(row_count) over (
            partition by {{ feature }} order by {{ sort_key('logged_benefit') }}, value_label
        ) <= sum(row_count) over (partition by {{ feature }}) as is_suspect,
        2 * sum(row_count) over (partition by {{ range }}) <= sum(row_count) over (partition by {{ feature }}) as is_minor
    from counted

),

-- One more miss keeps a side whose misses are all suspect from weighing without end. A regressor's is of the usual size.
shares as (

    {% set same_side %}partition by {{ feature }}, side{% endset -%}
    select
        *,
        sum(row_count) over (partition by {{ feature }}) - sum(row_count) over ({{ same_side }}) as other_side_rows,
        sum(w_miss) over ({{ same_side }}) as misses,
        (
            sum(case when is_suspect then w_miss else 0 end) over ({{ same_side }})
            + sum(case when is_minor and not is_suspect then w_miss else 0 end) over (partition by {{ range }}, side)
        ) / nullif(
            sum(w_miss) over ({{ same_side }})
            + sum({{ 'margin_w' if task().has_classes else 'w_miss' }}) over ({{ same_side }})
            / sum(row_count) over ({{ same_side }}),
            0
        ) as share_of_misses
    from suspects

),

-- Each range is judged twice. First, at the calibration that the model has outside it and the suspects.
-- Among many classes no prediction is too high or too low, and each class counts as often as the model expects it.
first_view as (

    select
        *,
        {{ balancing_weight('misses', 'share_of_misses') if has_sides else 'coalesce(calibrated_weight, 1)' }} as first_weight,
        min(other_side_rows) over (partition by {{ feature }}) >= 10 as has_both_sides
    from shares

),

totals as (

    {% set in_range %}partition by {{ range }}{% endset -%}
    select
        *,
        sum(first_weight * w_loss_reduction) over ({{ in_range }}) * sum(margin_w) over ({{ in_range }})
        / nullif(sum(first_weight * margin_w) over ({{ in_range }}), 0) as total_benefit
    from first_view

),

ranked as (

    select
        *,
        dense_rank() over (
            partition by {{ series }} order by {{ sort_key('total_benefit', 6) }} asc nulls last, feature asc, value_label asc
        ) as harm_rank
    from totals

)

-- Second, at the calibration outside the model's worst range and its fellow suspects, whose harm must not rub off on the others.
select
    *,
    {{ balancing_weight(
        'misses', 'max(case when harm_rank = 1 then share_of_misses end) over (partition by ' ~ series ~ ', side)'
    ) if has_sides else '1e0' }} as second_weight
from ranked
