{{ materialized_as('incremental', key='grid_id') }}

{%- set contributions = ref('stg_feature_audit__contributions') %}
{%- set version = code_version([], [read_raw_values('contributions'), limits()]) %}
{%- set pools %}
    select *, {{ dbt.hash("pool_digest || '" ~ version ~ "'") }} as grid_id
    from {{ ref('int_feature_audit__value_pools') }}
    where is_scannable
{%- endset %}
{%- do keep_only(this, 'grid_id', pools) if is_incremental() and may_write_history() %}
{%- set pools_to_scan %}
    select * from ({{ pools }}) as pools
    {% if is_incremental() %}where grid_id not in (select stored.grid_id from {{ this }} as stored){% endif %}
{%- endset %}
{%- set largest_share = query_column('select coalesce(max(gridded_share), 1) from (' ~ pools_to_scan ~ ') as pools') %}

-- A first look at a pool's raw values: which categories to name, and how finely to cut each octave of numbers.
with pools as (

    {{ pools_to_scan }}

),

raw_values as (

    {{ select_raw_values(contributions, contributions, pools_to_scan) }}

),

-- The engine applies the literal share before it unnests.
kinds as (

    select
        pools.grid_id,
        pools.pool_digest,
        raw_values.term,
        raw_values.octave,
        raw_values.category,
        min(pools.gridded_share) as gridded_share,
        count(*) as value_count,
        stddev_pop(raw_values.number) as deviation
    from raw_values
    inner join {{ as_lookup('pools') }} as pools on raw_values.slice_id = pools.slice_id
    where
        {{ is_drawn('raw_values.tie_breaker', 'pools.gridded_share') }}
        and {{ is_drawn('raw_values.tie_breaker', number_literal(largest_share[0] | float + 1e-9 if largest_share else 1)) }}
    group by pools.grid_id, pools.pool_digest, raw_values.term, raw_values.octave, raw_values.category

),

shares as (

    select
        *,
        1e0 * value_count / sum(value_count) over (partition by grid_id, term, category) as share,
        row_number() over (partition by grid_id, term, category = '' order by value_count desc, category asc) as commonness
    from kinds

)

-- Steps are powers of two, so that the cells of any two pools nest. Each cell holds about 2% of the numbers, or less.
select
    pool_digest,
    term,
    octave,
    category,
    case
        when category = '' then power(2e0, floor(1e-7 + ln(greatest(
            deviation * least(0.47e0, 0.083e0 / share), 1e-9 * power(2e0, abs(octave) - 2000), 1e-300
        )) / ln(2e0)))
    end as step,
    grid_id
from shares
where case
    -- An octave that a sample hardly shows stays one cell.
    when category = '' then gridded_share = 1 or value_count >= 10
    when category = '{{ missing_label() }}' then true
    else value_count >= {{ limits().predictions_per_category }} and commonness <= {{ limits().categories_per_feature }}
end
