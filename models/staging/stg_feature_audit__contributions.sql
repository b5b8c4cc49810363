{{ config(materialized='ephemeral') }}

-- Each prediction's total rides along as one more value, without a name. That way the one scan of
-- the maps also counts the predictions and feeds the sign and units guards.
with predictions as (

    select
        *,
        {{ tie_breaker('reference') }} as tie_breaker,
        {{ pack_state() }} as state,
        {{ list_append('feature_values', 'logged_total') }} as values_and_total
    from {{ ref('stg_feature_audit__predictions') }}

),

unnested as (

    {{ select_unnested('predictions', [
        'cell_hash', 'state', 'reference', 'tie_breaker', 'weight',
        'toward_help', 'probability', 'true_margin', 'loss', 'decisive_help',
    ], 'feature_names', 'values_and_total') }}

),

-- The one place where a logged value becomes help. Without a label, it points toward the positive class.
helps as (

    select
        *,
        amount * toward_help as help
    from unnested

),

margins as (

    select
        *,
        true_margin - help as margin_without
    from helps

)

select
    cell_hash,
    state,
    reference,
    weight,
    feature,
    help,
    help + tie_breaker as harm_order,
    case
        -- Nearly every value takes this branch, which spares it the clipping.
        when feature is not null and help != 0 and {{ needs_no_clipping('margin_without') }}
            then {{ unclipped_log_loss('margin_without') }} - loss
        when feature is null then probability
        when help = 0 then 0
        else {{ log_loss('margin_without') }} - loss
    end as effect,
    help / decisive_help > 1 as is_decisive
from margins
