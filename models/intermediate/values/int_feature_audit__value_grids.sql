{{ materialized_as('incremental', key='grid_id') }}

{%- set predictions = ref('stg_feature_audit__predictions') %}
{%- set has_values = has_raw_values() %}
{%- set version = code_version([], [read_raw_values('drawn'), limits()]) %}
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

-- A first look at a pool's raw values: which categories to name, and how finely to cut each octave of numbers.
with pools as (

    {{ pools_to_scan }}

),

{% if has_values -%}
    -- Rejected rows stay in, since only their contributions would show which they are.
    drawn as (

        select
            pools.grid_id,
            pools.pool_digest,
            pools.gridded_share,
            log_rows.value_names,
            log_rows.value_numbers,
            log_rows.value_texts
        from (
            select * from {{ predictions }}
            where not is_duplicate and {{ narrow_log(predictions, pools_to_scan, model_keys() + ['slice_start']) }}
        ) as log_rows
        inner join {{ as_lookup('pools') }} as pools on {{ same_keys('log_rows', 'pools', model_keys() + ['slice_start']) }}
        where log_rows.value_names is not null and {{ is_drawn('log_rows.prediction_id', 'pools.gridded_share') }}

    ),

    logged as (

        {{ select_unnested('drawn', ['grid_id', 'pool_digest', 'gridded_share'], {
            'term': 'value_names', 'logged_number': 'value_numbers', 'logged_text': 'value_texts',
        }) }}

    ),
{%- else -%}
    logged as (

        {{ select_no_rows({
            'grid_id': 'text', 'pool_digest': 'text', 'gridded_share': 'double',
            'term': 'text', 'logged_number': 'double', 'logged_text': 'text',
        }) }}

    ),
{%- endif %}

raw_values as (

    {{ read_raw_values('logged') }}

),

kinds as (

    select
        grid_id,
        pool_digest,
        term,
        octave,
        category,
        min(gridded_share) as gridded_share,
        count(*) as value_count,
        sum(1 / gridded_share) as expected_count,
        stddev_pop(number) as deviation
    from raw_values
    where term is not null and category != '{{ missing_label() }}'
    group by grid_id, pool_digest, term, octave, category

),

shares as (

    select
        *,
        1e0 * value_count / sum(value_count) over (partition by grid_id, term, category) as share,
        -- Numbers from 1 to 15 are often codes, which stay apart however rare they are.
        case when octave between 2000 and 2003 then 0.47e0 else 1e1 end as widest,
        row_number() over (partition by grid_id, term, category = '' order by value_count desc, category asc) as commonness
    from kinds

)

-- Steps are powers of two, so that the cells of any two pools nest. A cell holds about 2% of the numbers, and 15 or more.
select
    pool_digest,
    term,
    octave,
    category,
    case
        when category = '' then power(2e0, floor(1e-7 + ln(greatest(
            deviation * greatest(least(0.083e0 / share, widest), 100 / expected_count),
            1e-9 * power(2e0, abs(octave) - 2000), 1e-300
        )) / ln(2e0)))
    end as step,
    grid_id
from shares
where case
    -- An octave that a sample hardly shows stays one cell.
    when category = '' then gridded_share = 1 or value_count >= 10
    else value_count >= {{ limits().predictions_per_value }} and commonness <= {{ limits().categories_per_feature }}
end

union all

-- A row without a term records that the pool was read.
select distinct
    pool_digest,
    {{ to_text('null') }} as term,
    cast(null as integer) as octave,
    {{ to_text('null') }} as category,
    {{ to_double('null') }} as step,
    grid_id
from pools
where {{ 'true' if has_values else 'false' }}
