{%- set keys = model_keys() + ['feature'] -%}

with metrics as (

    select * from {{ ref('int_feature_audit__feature_metrics') }}
    where scope = 'value'

),

ranges as (

    select
        {{ keys | join(', ') }},
        value_label,
        min(case when not is_set_aside then low end) as value_low,
        max(case when not is_set_aside then high end) as value_high,
        sum(row_count) as row_count
    from {{ ref('int_feature_audit__value_labels') }}
    group by {{ keys | join(', ') }}, value_label

),

kinds as (

    select
        *,
        case
            when value_low is not null then 'range'
            when value_label = '{{ missing_label() }}' then 'missing'
            when value_label = '{{ other_label() }}' then 'other'
            else 'category'
        end as value_kind
    from ranges

)

select
    kinds.model_name,
    kinds.model_version,
    kinds.dataset,
    kinds.feature,
    kinds.value_label,
    kinds.value_kind,
    kinds.value_low,
    kinds.value_high,
    row_number() over (
        partition by kinds.model_name, kinds.model_version, kinds.dataset, kinds.feature
        order by
            kinds.value_kind = 'missing' asc, kinds.value_kind = 'other' asc, kinds.value_low asc nulls last,
            kinds.row_count desc, kinds.value_label asc
    ) as value_order,
    {{ metric_columns('metrics', but=[
        'score_rank', 'verdict_rank', 'benefit_measure', 'score_stderr', 'balanced_score', 'balanced_score_stderr',
        'contrib_std', 'min_contrib', 'max_contrib',
    ]) }}
from kinds
inner join metrics on {{ same_keys('kinds', 'metrics', keys) }} and kinds.value_label = metrics.segment
