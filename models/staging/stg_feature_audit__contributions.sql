{{ materialized_as('view') }}

{%- set scan = task_scan() %}
{%- set cell = cell_columns() %}
{%- set raw_values = value_columns(ref('stg_feature_audit__predictions')) %}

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
        {{ cell_record() }} as cell,
        {{ tie_breaker('prediction_id') }} as tie_breaker,
        {% for name, sql in scan.measures.items() -%}
            {{ sql }} as {{ name }},
        {% endfor -%}
        {{ list_concat('feature_names', term_names()) }} as terms,
        {{ list_concat('feature_contributions', term_amounts()) }} as amounts
    from {{ computed_once('predictions') }}

),

{% if raw_values -%}
    -- A feature with a raw value and no contribution is a term too, since it contributes 0.
    placed as (

        select
            *,
            {{ fast_hash(model_keys() + ['slice_start']) }} as slice_id,
            {{ fast_hash(cell | reject('==', 'segment') | list) }} as outcome_id,
            case when not {{ list_has_all('feature_names', 'value_names') }} then {{ list_filter(
                list_places('value_names'), 'place', list_item('value_names', 'place') ~ ' is not null and '
                ~ list_position('feature_names', list_item('value_names', 'place')) ~ ' is null'
            ) }} end as unlisted_places
        from measured

    ),
{%- endif %}

unnested as (

    {% set columns = cell + [
        'prediction_id', 'logged_time', 'rejection', 'cell_id', 'cell', 'tie_breaker', 'weight',
        'direction', 'total', 'margin',
    ] + scan.measures | list + scan.get('carried', []) -%}
    {% set lists = dict({'term': 'terms', 'amount': 'amounts'}, **scan.get('lists', {})) -%}
    {{ select_unnested('placed', columns + raw_values + ['slice_id', 'outcome_id'], dict(
        lists,
        term=list_concat('terms', list_transform('unlisted_places', 'place', list_item('value_names', 'place'))),
        place=list_concat(list_places('terms'), 'unlisted_places'),
    )) if raw_values else select_unnested('measured', columns, lists) }}

),

prepared as (

    select *{% for name, sql in scan.get('steps', {}).items() %}, {{ sql }} as {{ name }}{% endfor %}
    from unnested

),

-- The one place where a logged value becomes help. Each task says how, in macros/tasks.
helps as (

    select
        *,
        {% if raw_values -%}
            case when {{ list_item('value_names', 'place') }} = term then place else {{ list_position('value_names', 'term') }} end
                as value_place,
        {%- endif %}
        {{ scan.help }} as help
    from {{ computed_once('prepared') }}

),

margins as (

    select
        *,
        {{ scan.contribution }} as contribution,
        {{ scan.margin_without }} as margin_without
    from {{ computed_once('helps') }}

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
    loss,
    {{ scan.help_margin ~ ',' if scan.help_margin }}
    term,
    {% if raw_values -%}
        slice_id,
        outcome_id,
        tie_breaker,
        value_names is not null as has_values,
        {{ list_item('value_numbers', 'value_place') }} as logged_number,
        {{ list_item('value_texts', 'value_place') }} as logged_text,
    {% endif -%}
    contribution,
    help,
    help + tie_breaker as harm_order,
    {{ scan.loss_reduction }} as loss_reduction,
    {{ scan.is_decisive }} as is_decisive
from margins
