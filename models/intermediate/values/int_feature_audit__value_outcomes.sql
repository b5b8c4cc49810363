{%- set keys = model_keys() + ['feature'] -%}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_values') }}

),

labels as (

    select * from {{ ref('int_feature_audit__value_labels') }}

),

thresholds as (

    select
        {{ model_keys() | join(', ') }},
        {{ any_true('lacks_threshold') }} as lacks_threshold
    from {{ ref('int_feature_audit__margin_rules') }}
    group by {{ model_keys() | join(', ') }}

),

labelled as (

    select
        cells.*,
        labels.value_label,
        coalesce(thresholds.lacks_threshold, false) as lacks_threshold
    from cells
    inner join labels
        on
            {{ same_keys('cells', 'labels', keys) }} and coalesce(cells.category, '') = coalesce(labels.category, '')
            and coalesce(cells.low, 0) = coalesce(labels.low, 0) and coalesce(cells.high, 0) = coalesce(labels.high, 0)
    left join thresholds on {{ same_keys('cells', 'thresholds', model_keys()) }}

)

select
    {{ keys | join(', ') }},
    value_label,
    true_class,
    predicted_class,
    {{ any_true('lacks_threshold') }} as lacks_threshold,
    sum(row_count) as row_count,
    sum(w) as predictions,
    sum(w2) as w2,
    sum(hit_w) as hits,
    sum(hit_w_help) as hit_help,
    sum(non_zero_count) as non_zero_count,
    sum(w_help) as w_help,
    sum(w_size) as w_size,
    sum(w_contribution_size) as w_contribution_size,
    sum(case when has_margin then w else 0 end) as margin_w,
    sum(case when has_margin then w2 else 0 end) as margin_w2,
    sum(case when has_margin then non_zero_count else 0 end) as margin_non_zero_count,
    {% for sum in ['w_miss', 'w_decisive', 'w_loss_reduction', 'w2_loss_reduction', 'w2_loss_reduction_sq'] -%}
        sum(case when has_margin then {{ sum }} else 0 end) as {{ sum }}{{ ',' if not loop.last }}
    {% endfor %}
from labelled
group by {{ keys | join(', ') }}, value_label, true_class, predicted_class
