{{ materialized_as('view') }}

{%- set terms = prediction_terms() %}
{%- set cell = cell_columns() %}
{%- set cell_fields = {} %}
{%- for column in cell %}
    {%- do cell_fields.update({column: [column, utc_type() if column.endswith('_start') else dbt.type_string()]}) %}
{%- endfor %}

with predictions as (

    select
        *,
        {{ toward_truth('true_class') }} as toward_truth,
        -- A prediction that is not scored is only counted.
        status in ('labelled', 'pending') as is_scored,
        coalesce(toward_positive, 1) as direction
    from {{ ref('stg_feature_audit__predictions') }}

),

-- All that is the same for a prediction's contributions is worked out once, before they are unnested.
measured as (

    select
        *,
        {{ fast_hash(cell) }} as cell_id,
        {{ record_of(cell_fields) }} as cell,
        {{ tie_breaker('prediction_id') }} as tie_breaker,
        direction * toward_truth as toward_help,
        {{ true_class_margin('margin', 'toward_truth') }} as true_margin,
        {{ log_loss('(' ~ true_class_margin('margin', 'toward_truth') ~ ')') }} as loss,
        {{ decisive_help('margin', 'threshold_margin', 'predicted_class', 'toward_truth') }} as decisive_help,
        {{ list_concat('feature_names', list_of(text_literals(terms), dbt.type_string())) }} as terms,
        {{ list_concat('feature_contributions', list_of(terms.values() | list, 'double')) }} as amounts
    from predictions

),

unnested as (

    {{ select_unnested('measured', cell + [
        'prediction_id', 'logged_time', 'rejection', 'cell_id', 'cell', 'tie_breaker', 'weight',
        'direction', 'toward_help', 'total', 'margin', 'true_margin', 'loss', 'decisive_help',
    ], 'terms', 'amounts') }}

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
    prediction_id,
    {{ cell | join(', ') }},
    cell_id,
    cell,
    logged_time,
    rejection,
    weight,
    total,
    margin,
    term,
    amount * direction as contribution,
    help,
    help + tie_breaker as harm_order,
    case
        when help = 0 then 0
        -- Nearly every value takes this branch, which spares it the clipping.
        when {{ needs_no_clipping('margin_without') }} then {{ unclipped_log_loss('margin_without') }} - loss
        else {{ log_loss('margin_without') }} - loss
    end as loss_reduction,
    help / decisive_help > 1 as is_decisive
from margins
