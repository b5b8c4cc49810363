{{ config(pre_hook='{{ feature_audit.refuse_bad_input() }}') }}

-- depends_on: {{ ref('int_feature_audit__feature_metrics') }}

with totals as (

    select * from {{ ref('int_feature_audit__prediction_totals') }}
    where status != 'blank'

),

counts as (

    select
        model_name,
        model_version,
        dataset,
        cast(sum(row_count) as bigint) as rows_read,
        {% for name, statuses in {
            'rows_labelled': "'TP', 'FP', 'TN', 'FN'",
            'rows_pending': "'pending', 'unsigned'",
            'rows_duplicated': "'duplicate'",
            'rows_zero_weight': "'weightless'",
            'rows_rejected': "'rejected'",
        }.items() -%}
            cast(sum(case when status in ({{ statuses }}) then row_count else 0 end) as bigint) as {{ name }},
        {% endfor -%}
        cast(sum(case when status in ('TP', 'FP', 'TN', 'FN') and not has_margin then row_count else 0 end) as bigint)
            as rows_without_margin,
        cast(sum(value_count) as bigint) as values_used,
        cast(sum(not_finite_count) as bigint) as values_not_finite,
        cast(sum(bias_count + base_value_count) as bigint) as values_bias
    from totals
    group by model_name, model_version, dataset

),

bias_names as (

    select
        model_name,
        model_version,
        dataset,
        base_value_column as bias_name
    from totals
    where base_value_column is not null

    union distinct

    select
        model_name,
        model_version,
        dataset,
        feature as bias_name
    from {{ ref('int_feature_audit__statistics') }}
    where is_bias and batch_id in (select totals.batch_id from totals)

),

bias_lists as (

    select
        model_name,
        model_version,
        dataset,
        {{ list_join(list_sort('array_agg(bias_name)'), ', ') }} as bias_terms
    from bias_names
    group by model_name, model_version, dataset

),

rejected as (

    select
        *,
        row_number() over (partition by model_name, model_version, dataset order by example) as place
    from ({{ select_rejected_examples() }}) as examples

),

rejected_lists as (

    select
        model_name,
        model_version,
        dataset,
        {{ list_join(list_sort('array_agg(example)'), '\n') }} as rejected_examples
    from rejected
    where place <= 20
    group by model_name, model_version, dataset

)

select
    counts.*,
    bias_lists.bias_terms,
    rejected_lists.rejected_examples
from counts
left join bias_lists on {{ same_keys('counts', 'bias_lists', model_keys()) }}
left join rejected_lists on {{ same_keys('counts', 'rejected_lists', model_keys()) }}
