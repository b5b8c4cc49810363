{{ materialized_as('view') }}

{%- set scan = task_scan() %}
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
        {% for name, sql in scan.measures.items() -%}
            {{ sql }} as {{ name }},
        {% endfor -%}
        {{ list_concat('feature_names', list_of(text_literals(terms), dbt.type_string())) }} as terms,
        {{ list_concat('feature_contributions', list_of(terms.values() | list, 'double')) }} as amounts
    from predictions

),

unnested as (

    {{ select_unnested('measured', cell + [
        'prediction_id', 'logged_time', 'rejection', 'cell_id', 'cell', 'tie_breaker', 'weight',
        'direction', 'total', 'margin',
    ] + scan.measures | list, 'terms', 'amounts') }}

),

-- The one place where a logged value becomes help. Each task says how, in macros/tasks.
helps as (

    select
        *,
        {{ scan.help }} as help
    from unnested

),

margins as (

    select
        *,
        {{ scan.contribution }} as contribution,
        {{ scan.margin_without }} as margin_without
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
    contribution,
    help,
    help + tie_breaker as harm_order,
    {{ scan.loss_reduction }} as loss_reduction,
    {{ scan.is_decisive }} as is_decisive
from margins
