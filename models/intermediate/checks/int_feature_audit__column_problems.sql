{{ config(materialized='ephemeral') }}

{%- set keys = 'model_name, model_version, dataset' %}

with terms as (

    select
        statistics.*,
        cells.w_margin_spread,
        {{ toward_truth('cells.true_class') }} * statistics.min_help as one_end,
        {{ toward_truth('cells.true_class') }} * statistics.max_help as other_end,
        {{ toward_truth('cells.true_class') }}
        * (statistics.w_help_margin - statistics.w_help * cells.w_margin / nullif(cells.w, 0)) as joint_spread
    from {{ ref('int_feature_audit__statistics') }} as statistics
    inner join {{ ref('int_feature_audit__open_sums') }} as cells
        on {{ same_keys('statistics', 'cells', ['batch_id', 'cell_id']) }}
    -- Only `*` takes columns that nobody called contributions.
    where cells.status in ('labelled', 'pending') and {{ 'true' if setting('features') == '*' else 'false' }}

),

-- How each feature, and the total of all, varies with the margin within a cell.
spreads as (

    select
        {{ keys }},
        term_kind,
        feature,
        sum(value_count) as value_count,
        min(least(one_end, other_end)) as least_value,
        max(greatest(one_end, other_end)) as greatest_value,
        sum(case when margin_source = 'probability' then w_help_spread end) as spread,
        sum(case when margin_source = 'probability' then joint_spread end) as joint_spread,
        sum(case when margin_source = 'probability' then w_margin_spread end) as margin_spread,
        max(base_value_column) as base_value_column
    from terms
    group by {{ keys }}, term_kind, feature

),

-- The excess is the total less the margin. Contributions leave none, and a stray column is all of it.
excesses as (

    select
        *,
        abs(spread + margin_spread - 2 * joint_spread) as excess_spread,
        joint_spread - margin_spread as excess_joint_spread,
        joint_spread * joint_spread / nullif(margin_spread, 0) as explained_spread
    from spreads
    where term_kind = 'total' and value_count >= 10

),

suspects as (

    select
        features.feature,
        features.value_count = excesses.value_count and features.least_value = features.greatest_value
        and features.least_value != 0 and excesses.base_value_column is null as is_constant,
        excesses.excess_spread > 1e-4 * excesses.margin_spread
        and abs(features.spread - excesses.excess_spread) < 2e-3 * excesses.excess_spread
        and abs(features.joint_spread - excesses.excess_joint_spread)
        < 2e-3 * sqrt(abs(excesses.excess_spread * excesses.margin_spread)) as is_the_excess,
        excesses.spread - excesses.explained_spread > greatest(4 * excesses.margin_spread, excesses.explained_spread)
        and features.spread = max(features.spread) over (
            partition by features.model_name, features.model_version, features.dataset
        ) as drowns_the_margin
    from spreads as features
    inner join excesses on {{ same_keys('features', 'excesses', model_keys()) }}
    where features.term_kind = 'feature'

)

select distinct
    4 as priority,
    {{ text_literal(log_name()) }} || ': feature_audit_features takes column ' || feature || case
        when is_constant
            then ', which never varies. If it is the bias, set feature_audit_columns: {base_value: ' || feature || '}.'
        else ', but with it the contributions do not add up to the margin. If it has a role, name it in feature_audit_columns.'
    end || ' Otherwise list the features in feature_audit_features.' as message
from suspects
where is_constant or is_the_excess or drowns_the_margin
