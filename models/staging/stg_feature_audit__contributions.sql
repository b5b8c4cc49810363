{{ config(materialized='ephemeral') }}

-- Each prediction's total rides along as one more value, without a name. That way the one scan of
-- the maps also counts the predictions and feeds the sign and units guards.
with predictions as (

    select
        *,
        {{ tie_breaker('reference') }} as tie_breaker,
        {{ list_concat('feature_values', list_of(['logged_total'], 'double')) }} as values_and_total
    from {{ ref('stg_feature_audit__predictions') }}

),

unnested as (

    {{ select_unnested('predictions', [
        'cell_hash', 'status', 'is_predicted_positive', 'margin_source', 'reference', 'tie_breaker', 'weight',
        'toward_help', 'probability', 'true_margin', 'loss', 'decisive_help',
    ], 'feature_names', 'values_and_total') }}

),

-- The one place where a logged value becomes help. Without a label, it points toward the positive class.
helps as (

    select
        *,
        amount * toward_help as help,
        true_margin - amount * toward_help as margin_without
    from unnested

)

select
    cell_hash,
    status,
    is_predicted_positive,
    margin_source,
    reference,
    weight,
    feature,
    help,
    help + tie_breaker as harm_order,
    case
        when feature is null then probability
        when help = 0 then 0
        else {{ log_loss('margin_without') }} - loss
    end as effect,
    case when help / decisive_help > 1 then 1e0 else 0e0 end as is_decisive
from helps
