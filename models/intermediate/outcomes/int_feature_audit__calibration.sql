{{ config(materialized='ephemeral') }}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled' and (has_margin or margin_source = 'probability') and w_probability is not null

),

classes as (

    select
        model_name,
        model_version,
        dataset,
        {{ scope_name() }} as scope,
        period_start,
        segment,
        true_class,
        sum(row_count) as row_count,
        sum(w) as w,
        sum(w2) as w2,
        sum(w_probability) / sum(w) as mean_probability,
        sum(w_margin_probability) / sum(w) as margin_probability,
        sum(case when has_margin then w_loss end) / sum(case when has_margin and w_loss is not null then w end) as mean_loss
    from cells
    group by {{ scope_sets(['true_class']) }}  -- noqa: PRS

),

scopes as (

    select
        {{ scope_keys() | join(', ') }},
        sum(row_count) as row_count,
        power(sum(w), 2) / sum(w2) as effective_count,
        sum(w * mean_probability) / sum(w) as mean_probability,
        sum(case when true_class = 'positive' then w else 0 end) / sum(w) as positive_share,
        max(case when true_class = 'negative' then margin_probability end) as probability_on_negatives,
        max(case when true_class = 'positive' then margin_probability end) as probability_on_positives,
        max(case when true_class = 'negative' then mean_loss end) as negative_loss,
        max(case when true_class = 'positive' then mean_loss end) as positive_loss
    from classes
    group by {{ scope_keys() | join(', ') }}

),

gaps as (

    select
        *,
        mean_probability - positive_share as gap,
        sqrt(abs(mean_probability * (1 - mean_probability)) / effective_count) as gap_stderr
    from scopes

)

select
    {{ scope_keys() | join(', ') }},
    mean_probability,
    positive_share,
    positive_loss,
    negative_loss,
    -- The share of positives at which the mean probability would equal that share. A wrong intercept is a wrong prior.
    probability_on_negatives / nullif(probability_on_negatives + 1 - probability_on_positives, 0) as calibrated_share,
    case
        when row_count < 30 then null
        when abs(gap) <= greatest(3 * gap_stderr, 0.1 * least(positive_share, 1 - positive_share)) then 'fits'
        when gap > 0 then 'too_high'
        else 'too_low'
    end as calibration
from gaps
