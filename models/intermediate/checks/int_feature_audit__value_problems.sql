{{ config(materialized='ephemeral') }}

{%- set largest = number_literal(limits().contribution_size) %}

with suspects as (

    select
        statistics.feature,
        case lower(statistics.feature)
            when 'weight'
                then {{ 'false' if 'weight' in setting('columns') else 'cells.w != cells.row_count or cells.w2 != cells.w' }}
            {% for key in optional_keys() if key != 'weight' and key not in setting('columns') -%}
                when '{{ key }}' then cells.{{ key }} != 'default'
            {% endfor -%}
        end as is_also_a_role,
        greatest(-statistics.min_help, statistics.max_help) > {{ largest }} as is_huge
    from {{ ref('int_feature_audit__statistics') }} as statistics
    inner join {{ ref('int_feature_audit__open_sums') }} as cells
        on {{ same_keys('statistics', 'cells', ['batch_id', 'cell_id']) }}
    where statistics.feature is not null

),

classes as (

    {% for column in ['least_other_label', 'greatest_other_label', 'least_other_prediction', 'greatest_other_prediction'] -%}
        select
            model_name,
            {{ column }} as other_class
        from {{ ref('stg_feature_audit__deliveries') }}
        {{ 'union all' if not loop.last }}
    {% endfor %}

)

select distinct
    4 as priority,
    {{ text_literal(log_name()) }} || ': the feature "' || feature || case
        when is_also_a_role
            then
                '" is named like a column of the log. If that holds its raw values, set feature_audit_columns: {'
                || lower(feature) || ': null}. If it has that role, set {' || lower(feature) || ': ' || lower(feature) || '}.'
        else '" has a value over the limit of {{ limits().contribution_size }} in size. Check that it is a contribution.'
    end as message
from suspects
where is_also_a_role or is_huge

union all

select
    0 as priority,
    {{ text_literal(log_name()) }} || ': the labels and predictions of model ' || model_name || ' hold "'
    || min(other_class) || '" and "' || max(other_class) || {{ text_literal(
        '", and neither is feature_audit_positive_label (' ~ setting('positive_label') ~ '). For a model that is not binary, '
        ~ 'set feature_audit_task to multiclass or regression. If one of the two is a stray value, set '
        ~ 'feature_audit_negative_label to the other.'
    ) }} as message
from classes
group by model_name
having min(other_class) != max(other_class)
