{{ config(materialized='ephemeral') }}

with cells as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled' and (has_margin or margin_source = 'probability') and w_probability is not null

),

scopes as (

    select
        model_name,
        model_version,
        dataset,
        {{ scope_name() }} as scope,
        period_start,
        segment,
        sum(row_count) as row_count,
        power(sum(w), 2) / sum(w2) as effective_count,
        sum(w_probability) / sum(w) as mean_probability,
        sum(case when true_class = 'positive' then w else 0 end) / sum(w) as positive_share
    from cells
    group by {{ scope_sets() }}  -- noqa: PRS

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
    case
        when row_count < 30 then null
        when abs(gap) <= greatest(3 * gap_stderr, 0.1 * least(positive_share, 1 - positive_share)) then 'fits'
        when gap > 0 then 'too_high'
        else 'too_low'
    end as calibration
from gaps
