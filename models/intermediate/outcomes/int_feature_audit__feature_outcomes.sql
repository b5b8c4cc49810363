{%- set outcome = ['true_class', 'predicted_class'] -%}
{%- set sums = [
    'hit_count', 'hits', 'hit_help', 'hit_help_spread', 'hit_w2', 'hit_w2_help', 'hit_w2_help_spread',
    'non_zero_count', 'w_help', 'w_size', 'w2_help', 'w_contribution', 'w_contribution_size',
    'margin_non_zero_count', 'w_decisive', 'w_loss_reduction', 'w2_loss_reduction', 'w2_loss_reduction_sq',
] -%}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_features') }}

),

predictions as (

    select * from {{ ref('int_feature_audit__prediction_outcomes') }}
    where status in ('labelled', 'pending')

),

sums as (

    select
        model_name,
        model_version,
        dataset,
        {{ scope_name() }} as scope,
        period_start,
        segment,
        feature,
        true_class,
        predicted_class,

        sum(hit_count) as hit_count,
        sum(hit_w) as hits,
        sum(hit_w_help) as hit_help,
        {{ pooled_spread('hit_w_help_spread', 'hit_w', 'hit_w_help') }} as hit_help_spread,
        sum(hit_w2) as hit_w2,
        sum(hit_w2_help) as hit_w2_help,
        {{ pooled_spread('hit_w2_help_spread', 'hit_w2', 'hit_w2_help') }} as hit_w2_help_spread,
        min(hit_min_help) as hit_min_help,
        max(hit_max_help) as hit_max_help,

        sum(value_count) as value_count,
        sum(non_zero_count) as non_zero_count,
        min(min_help) as min_help,
        sum(w_help) as w_help,
        sum(w_size) as w_size,
        sum(w2) as w2,
        sum(w2_help) as w2_help,
        sum(w_contribution) as w_contribution,
        sum(w_contribution_size) as w_contribution_size,
        {{ pooled_spread('w2_help_spread', 'w2', 'w2_help') }} as w2_help_spread,

        sum(case when has_margin then non_zero_count end) as margin_non_zero_count,
        sum(case when has_margin then w_decisive end) as w_decisive,
        sum(case when has_margin then w_loss_reduction end) as w_loss_reduction,
        sum(case when has_margin then w2_loss_reduction end) as w2_loss_reduction,
        sum(case when has_margin then w2_loss_reduction_sq end) as w2_loss_reduction_sq
    from cells
    group by {{ scope_sets(['feature'] + outcome) }}  -- noqa: PRS

),

value_ranges as (

    select * from {{ ref('int_feature_audit__value_outcomes') }}

),

features as (

    select distinct {{ scope_keys() | join(', ') }}, feature
    from sums

)

-- Every feature gets a row for every outcome of its scope. Here, and only here, an absent value becomes 0.
select
    features.*,
    predictions.true_class,
    predictions.predicted_class,
    predictions.outcome,
    predictions.lacks_threshold,
    predictions.row_count,
    predictions.predictions,
    predictions.w2,
    predictions.margin_w,
    predictions.margin_w2,
    {% for sum in sums -%}
        coalesce(sums.{{ sum }}, 0) as {{ sum }},
    {% endfor -%}
    sums.hit_min_help,
    sums.hit_max_help,
    case
        when sums.value_count = predictions.row_count or sums.min_help < 0 then sums.min_help
        else 0
    end as min_help,
    coalesce(sums.w2_help_spread, 0) + case
        when sums.value_count between 1 and predictions.row_count - 1
            then sums.w2_help * sums.w2_help * abs(1 / sums.w2 - 1 / predictions.w2)
        else 0
    end as w2_help_spread
from features
inner join predictions on {{ same_keys('features', 'predictions', scope_keys()) }}
left join sums
    on
        {{ same_keys('features', 'sums', scope_keys() + ['feature']) }}
        and {{ same_keys('predictions', 'sums', outcome) }}

union all

-- A range of a feature's raw values is a segment of that feature alone. It has no extremes, and no spread of its hits.
select
    {{ model_keys() | join(', ') }},
    'value' as scope,
    null as period_start,
    value_label as segment,
    feature,
    true_class,
    predicted_class,
    {{ task().outcome }} as outcome,
    lacks_threshold,
    row_count,
    predictions,
    w2,
    margin_w,
    margin_w2,
    {% for sum in sums + ['hit_min_help', 'hit_max_help', 'min_help', 'w2_help_spread'] -%}
        {{ 'null as' if sum.startswith(('hit_', 'min_', 'w2_help')) and sum != 'hit_help' or sum == 'w_contribution' }} {{ sum }}
        {{- ',' if not loop.last }}
    {% endfor %}
from value_ranges
