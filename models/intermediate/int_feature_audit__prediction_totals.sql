{%- set keys = [
    'batch_id', 'cell_hash', 'model_name', 'model_version', 'dataset', 'segment', 'period_start',
    'status', 'is_predicted_positive', 'margin_source',
] | join(', ') -%}

with statistics as (

    select * from {{ ref('int_feature_audit__statistics') }}
    where batch_id in (select planned.batch_id from {{ ref('stg_feature_audit__batches') }} as planned)

),

-- The row without a feature describes the predictions themselves: its help is their total, its effect their probability.
totals as (

    select
        {{ keys }},
        min(first_predicted_at) as first_predicted_at,
        max(base_value_column) as base_value_column,
        {% for source, name in {
            'value_count': 'row_count', 'w': 'w', 'w2': 'w2',
            'w2_help': 'w2_total', 'w2_help_sq': 'w2_total_sq', 'min_help': 'min_total', 'max_help': 'max_total',
            'w2_effect': 'w2_probability', 'w2_effect_sq': 'w2_probability_sq', 'w2_help_effect': 'w2_total_probability',
        }.items() -%}
            max(case when feature is null then {{ source }} end) as {{ name }},
        {% endfor -%}
        cast(sum(case when feature is not null and not is_bias then value_count else 0 end) as bigint) as value_count,
        cast(sum(case when is_bias then value_count else 0 end) as bigint) as bias_count,
        cast(sum(case when status in {{ populations().all }} then base_value_count else 0 end) as bigint) as base_value_count,
        cast(sum(not_finite_count) as bigint) as not_finite_count,
        count_if(feature is not null and not is_bias) as feature_count,
        max(value_count + not_finite_count) as most_values_of_a_feature,
        max(greatest(-min_help, max_help)) as greatest_size
    from statistics
    group by {{ keys }}

)

-- A sum is a margin only with the bias in it. Were that judged per outcome, one gap would leave out a whole outcome.
select
    *,
    margin_source != 'sum' or coalesce(
        min(case when status in {{ populations().all }} then bias_count = row_count end) over (
            partition by batch_id, model_name, model_version, dataset, margin_source
        ),
        false
    ) as has_margin
from totals
