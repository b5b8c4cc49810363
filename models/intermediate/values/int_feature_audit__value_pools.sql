with batches as (

    select * from {{ ref('int_feature_audit__current_batches') }}
    where batch_id is not null

),

rules as (

    select
        batch_id,
        count(correction_id) > 0 as is_corrected,
        {{ sum_of_hashes(['margin_source', 'correction_id']) }} as rule_digest
    from {{ ref('int_feature_audit__margin_rules') }}
    group by batch_id

),

-- A small batch alone would show too few of each category to name it, so the small ones of a month share a pool.
pooled as (

    select
        batches.model_name,
        batches.model_version,
        batches.dataset,
        batches.slice_start,
        batches.batch_id,
        batches.is_scannable,
        batches.row_count,
        coalesce(rules.is_corrected, false) as is_corrected,
        rules.rule_digest,
        batches.row_count < {{ limits().pooled_batch_rows }} as is_small,
        case
            when batches.row_count < {{ limits().pooled_batch_rows }} then {{ truncate_time('month', 'batches.slice_start') }}
            else batches.slice_start
        end as pool_start
    from batches
    left join rules on batches.batch_id = rules.batch_id

)

select
    {{ model_keys() | join(', ') }},
    slice_start,
    {{ fast_hash(model_keys() + ['slice_start']) }} as slice_id,
    batch_id,
    is_scannable,
    is_corrected,
    -- A large batch's cells are chosen from some of its predictions, which their ids pick.
    least({{ limits().gridded_batch_rows }} / greatest(row_count, 1e0), 1e0) as gridded_share,
    -- It changes with any batch of the pool, and all of them are then read again.
    {{ to_text('sum(cast(' ~ fast_hash(['batch_id', 'rule_digest']) ~ ' as decimal(38, 0))) over (partition by '
        ~ model_keys() | join(', ') ~ ', is_small, pool_start)') }} as pool_digest
from pooled
