{{ materialized_as('incremental', key='scan_id', full_refresh=false) }}

{%- set contributions = ref('stg_feature_audit__contributions') %}
{%- set pools, grids = ref('int_feature_audit__value_pools'), ref('int_feature_audit__value_grids') %}

{%- set batches %}
    select pools.*, {{ dbt.hash("pools.batch_id || grids.grid_id || '" ~ code_version([]) ~ "'") }} as scan_id
    from {{ pools }} as pools
    left join (select distinct pool_digest, grid_id from {{ grids }}) as grids on pools.pool_digest = grids.pool_digest
{%- endset %}

{#- Once its log has expired, what a batch has stored is the best there is. #}
{%- do keep_only(
    this, 'scan_id',
    'select stored.scan_id from (select distinct scan_id, batch_id from ' ~ this ~ ') as stored inner join (' ~ batches ~ ') as batches'
    ~ ' on stored.batch_id = batches.batch_id where stored.scan_id = batches.scan_id or not batches.is_scannable'
) if is_incremental() and may_write_history() %}

{%- set batches_to_scan %}
    select * from ({{ batches }}) as batches
    where is_scannable and pool_digest in (select grids.pool_digest from {{ grids }} as grids)
    {%- if is_incremental() %} and scan_id not in (select stored.scan_id from {{ this }} as stored){% endif %}
{%- endset %}
{%- set needs_correction = query_rows('select 1 from (' ~ batches_to_scan ~ ') as batches where is_corrected limit 1') %}
{%- set scanned = ref('int_feature_audit__corrected_contributions') if needs_correction or not execute else contributions %}
{%- set weights = weight_factors(query_rows(
    'select 1 from ' ~ ref('int_feature_audit__prediction_sums') ~ " where status in ('labelled', 'pending') and (w != row_count or w2 != w) limit 1"
)) %}

with batches as (

    {{ batches_to_scan }}

),

grids as (

    select
        batches.slice_id,
        grids.term,
        grids.octave,
        grids.category,
        grids.step
    from {{ grids }} as grids
    inner join batches on grids.pool_digest = batches.pool_digest

),

raw_values as (

    {{ select_raw_values(scanned, contributions, batches_to_scan) }}

),

gridded as (

    select
        raw_values.*,
        case when raw_values.category in ('', '{{ missing_label() }}') then raw_values.category else grids.category end
            as named_category,
        floor(raw_values.number / grids.step) as bucket,
        {{ is_finite('raw_values.help') }} as is_finite
    from raw_values
    left join {{ as_lookup('grids') }} as grids
        on {{ same_keys('raw_values', 'grids', ['slice_id', 'term', 'octave', 'category']) }}

),

-- An absent or infinite contribution counts as 0, and is no hit.
finite as (

    select
        *,
        case when is_finite then help else 0 end as finite_help,
        case when is_finite then contribution else 0 end as finite_contribution,
        case when is_finite then loss_reduction else 0 end as finite_loss_reduction,
        is_finite and {{ is_hit('help') }} as is_hit
    from gridded

),

-- No extremes of help are kept, since they would match a value to one of the harmful predictions.
buckets as (

    select
        outcome_id,
        term,
        named_category,
        octave,
        bucket,
        {{ same_value('cell') }} as cell,
        min(number) as low,
        max(number) as high,
        count(*) as row_count,
        count(case when finite_help != 0 then 1 end) as non_zero_count,
        {% for w, times in weights.items() -%}
            {{ 'sum(' ~ times ~ '1)' if times else to_double('count(*)') }} as {{ w }},
            sum({{ times }}finite_loss_reduction) as {{ w }}_loss_reduction,
        {% endfor -%}
        sum({{ weights.w2 }}finite_loss_reduction * finite_loss_reduction) as w2_loss_reduction_sq,
        sum({{ weights.w }}finite_help) as w_help,
        sum({{ weights.w }}abs(finite_help)) as w_size,
        sum({{ weights.w }}abs(finite_{{ task_scan().summed }})) as w_contribution_size,
        sum({{ weights.w }}{{ task().get('miss', '0e0') }}) as w_miss,
        sum(case when is_hit then weight else 0 end) as hit_w,
        sum(case when is_hit then {{ weights.w }}help else 0 end) as hit_w_help,
        sum(case when is_decisive and finite_help != 0 then weight else 0 end) as w_decisive
    from finite
    group by outcome_id, term, named_category, octave, bucket

),

cells as (

    select
        buckets.*,
        {% for column in model_keys() + ['slice_start', 'period_start', 'true_class', 'predicted_class', 'margin_source'] -%}
            {{ cell_field('buckets.cell', column) }} as {{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from buckets

)

{% set bucket %}partition by batches.slice_id, cells.term, cells.octave, cells.bucket{% endset -%}
select
    cells.model_name,
    cells.model_version,
    cells.dataset,
    cells.period_start,
    cells.true_class,
    cells.predicted_class,
    cells.margin_source,
    cells.term as feature,
    nullif(coalesce(cells.named_category, '{{ other_label() }}'), '') as category,
    min(cells.low) over ({{ bucket }}) as low,
    max(cells.high) over ({{ bucket }}) as high,
    cells.row_count,
    cast(cells.non_zero_count as bigint) as non_zero_count,
    cells.w,
    cells.w2,
    cells.w_help,
    cells.w_size,
    cells.w_contribution_size,
    cells.hit_w,
    cells.hit_w_help,
    cells.w_miss,
    cells.w_loss_reduction,
    cells.w2_loss_reduction,
    cells.w2_loss_reduction_sq,
    cells.w_decisive,
    batches.is_corrected,
    batches.batch_id,
    batches.scan_id
from cells
inner join batches on {{ same_keys('cells', 'batches', model_keys() + ['slice_start']) }}
