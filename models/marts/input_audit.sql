{%- set metric_names = custom_metrics() | join(', ') -%}

with batches as (

    select * from {{ ref('int_feature_audit__current_batches') }}

),

totals as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status != 'blank'

),

counts as (

    select
        model_name,
        model_version,
        dataset,
        sum(row_count) as rows_read,
        sum(case when status = 'labelled' then row_count end) as rows_labelled,
        sum(case when status in ('pending', 'unsigned') then row_count end) as rows_pending,
        sum(case when status = 'duplicate' then row_count end) as rows_duplicated,
        sum(case when status = 'weightless' then row_count end) as rows_zero_weight,
        sum(case when status = 'rejected' then row_count end) as rows_rejected,
        sum(case when status = 'labelled' and not has_margin then row_count end) as rows_without_margin,
        sum(value_count) as values_used,
        sum(not_finite_count) as values_not_finite,
        sum(bias_count + base_value_count) as values_bias
    from totals
    group by model_name, model_version, dataset

),

days as (

    select distinct
        model_name,
        model_version,
        dataset,
        day_start,
        is_frozen,
        is_day_changed,
        day_late_row_count,
        day_expired_row_count
    from batches

),

history as (

    select
        model_name,
        model_version,
        dataset,
        count(case when is_frozen then 1 end) as days_frozen,
        count(case when is_day_changed then 1 end) as days_changed_after_freezing,
        sum(day_late_row_count) as rows_late,
        count(case when day_expired_row_count > 0 then 1 end) as days_expired,
        sum(day_expired_row_count) as rows_expired
    from days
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
    where term_kind = 'bias' and batch_id in (select totals.batch_id from totals)

),

bias_lists as (

    select
        model_name,
        model_version,
        dataset,
        {{ list_join(list_sort(distinct_items('bias_name')), ', ') }} as bias_terms
    from bias_names
    group by model_name, model_version, dataset

),

rejected as (

    select
        model_name,
        model_version,
        dataset,
        rejection,
        row_number() over (partition by model_name, model_version, dataset order by rejection) as place
    from {{ ref('int_feature_audit__rejections') }}
    where batch_id in (select batches.batch_id from batches)
    group by model_name, model_version, dataset, rejection

),

rejected_lists as (

    select
        model_name,
        model_version,
        dataset,
        {{ list_join(list_sort(distinct_items('rejection')), '\n') }} as rejected_examples
    from rejected
    where place <= 20
    group by model_name, model_version, dataset

)

select
    history.model_name,
    history.model_version,
    history.dataset,
    cast('{{ task_name() }}' as {{ dbt.type_string() }}) as task,
    cast(nullif('{{ metric_names }}', '') as {{ dbt.type_string() }}) as custom_metrics,
    {% for count in [
        'rows_read', 'rows_labelled', 'rows_pending', 'rows_duplicated', 'rows_zero_weight', 'rows_rejected',
        'rows_without_margin', 'values_used', 'values_not_finite', 'values_bias',
    ] -%}
        cast(coalesce(counts.{{ count }}, 0) as bigint) as {{ count }},
    {% endfor -%}
    bias_lists.bias_terms,
    rejected_lists.rejected_examples,
    {% for count in ['days_frozen', 'days_changed_after_freezing', 'rows_late', 'days_expired', 'rows_expired'] -%}
        cast(history.{{ count }} as bigint) as {{ count }}{{ ',' if not loop.last }}
    {% endfor %}
from history
left join counts on {{ same_keys('history', 'counts', model_keys()) }}
left join bias_lists on {{ same_keys('history', 'bias_lists', model_keys()) }}
left join rejected_lists on {{ same_keys('history', 'rejected_lists', model_keys()) }}
where counts.rows_read > 0 or history.rows_expired > 0
