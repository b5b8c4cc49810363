{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() | join(', ') %}

with cells as (

    select
        *,
        case when status = 'labelled' then w end as labelled_w
    from {{ ref('int_feature_audit__open_sums') }}
    where status in ('labelled', 'pending')

),

-- The miss is the prediction less the total of the base value and the contributions.
moments as (

    select
        {{ keys }},
        sum(row_count) as row_count,
        sum(case when status = 'labelled' then row_count end) as labelled_count,
        sum(w_miss_spread + w_miss * w_miss / w) / sum(w) as squared_miss,
        {% for term in ['margin', 'total', 'miss'] -%}
            {{ pooled_spread('w_' ~ term ~ '_spread', 'w', 'w_' ~ term) }} / sum(w) as {{ term }}_variance,
        {% endfor -%}
        {{ pooled_spread('w_label_spread', 'labelled_w', 'w_label') }} / sum(labelled_w) as label_variance,
        sum(w_label) / sum(labelled_w) as mean_label,
        sum(w_margin) / sum(w) as mean_margin,
        sum(w_total) / sum(w) as mean_total,
        sum(case when status = 'labelled' then w_loss end) / sum(labelled_w) as loss,
        sum(w_log_link_loss) / sum(labelled_w) as log_link_loss,
        min(min_label) = 0 and max(max_label) = 1 as spans_0_to_1,
        min(min_margin) as min_margin,
        max(max_margin) as max_margin,
        min(min_total) as min_total,
        max(max_total) as max_total,
        count(case when margin_source = 'prediction' then 1 end) > 0 as has_predictions,
        count(case when base_value_count + bias_count < row_count or value_count < feature_count * row_count then 1 end) = 0
            as is_whole,
        min(value_count * 1e0 / row_count) = max(value_count * 1e0 / row_count)
        and max(value_count * 1e0 / row_count) < max(feature_count) as is_top_k
    from cells
    group by {{ keys }}

),

fits as (

    select
        *,
        (margin_variance + total_variance - miss_variance) / nullif(2 * total_variance, 0) as slope,
        sqrt(least(miss_variance, margin_variance) / nullif(row_count * total_variance, 0)) as slope_stderr,
        spans_0_to_1 and label_variance > (1 - 1e-9) * mean_label * (1 - mean_label) as has_binary_labels
    from moments

),

-- Contributions that are left out of the log leave a miss too, but the prediction still moves about as the others do.
findings as (

    select
        *,
        case
            when is_whole then squared_miss > 0.01 * margin_variance + 1e-10 * mean_margin * mean_margin
            else row_count >= 30 and (slope + 4 * slope_stderr < 0.5 or slope - 4 * slope_stderr > 4)
        end as misses,
        min_margin > 0
        and abs(ln(greatest(min_margin, 1e-300)) - min_total) + abs(ln(greatest(max_margin, 1e-300)) - max_total) < 0.01
            as is_exponential
    from fits

),

causes as (

    select
        {{ keys }},
        case
            when (misses and is_exponential) or (labelled_count >= 30 and log_link_loss < least(0.8 * loss, 1.1 * label_variance))
                then
                    ' add up to the logarithm of its prediction, as under a log link (Poisson, gamma, Tweedie). Write the log '
                    || 'with to_log, which converts them, or log the label and the prediction as logarithms too.'
            when has_binary_labels and (misses or min_margin < -0.5 or max_margin > 1.5)
                then ' look like those of a classifier, as every label is 0 or 1. Set feature_audit_task: binary.'
            when misses
                then
                    ' do not add up to its predictions. They must be in the units of the label. For a classifier, set '
                    || 'feature_audit_task to binary or multiclass. If features are left out on purpose, leave the bias '
                    || 'out too, as with feature_audit_columns: {base_value: null}.'
            when is_top_k and not has_predictions and row_count >= 30
                then ' are only the largest few of each row, so their sum is not the prediction. Log the prediction.'
        end as cause
    from findings

)

select
    5 as priority,
    {{ text_literal(log_name()) }} || ': the contributions of model ' || model_name || ', version ' || model_version
    || ', dataset ' || dataset || cause as message
from causes
where cause is not null
