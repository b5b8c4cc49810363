{{ config(materialized='ephemeral') }}

{%- set keys = model_keys() | join(', ') %}

with cells as (

    select * from {{ ref('int_feature_audit__open_sums') }}
    where status in ('labelled', 'pending')

),

terms as (

    select
        cells.{{ model_keys() | join(', cells.') }},
        statistics.given_class,
        sum(statistics.value_count) as row_count,
        max(statistics.max_help) as highest
    from {{ ref('int_feature_audit__statistics') }} as statistics
    inner join cells on {{ same_keys('statistics', 'cells', ['batch_id', 'cell_id']) }}
    where statistics.term_kind in ('class', 'improbability')
    group by cells.{{ model_keys() | join(', cells.') }}, statistics.given_class

),

classes as (

    select
        {{ keys }},
        {{ value_at('min', 'given_class', 'case when given_class is not null then row_count end') }} as rarest_class,
        min(row_count) as rarest_count,
        max(case when given_class is null then highest end) < 0.02 as add_up_to_1
    from terms
    group by {{ keys }}

),

counts as (

    select
        {{ keys }},
        sum(row_count) as row_count,
        count(distinct true_class) as label_count,
        sum(case when true_class is not null then row_count end) >= 100
        and count(case when true_class = predicted_class then 1 end) = 0 as is_never_right,
        count(case when margin_source = 'base_value' then 1 end) = count(*)
        and min(value_count * 1e0 / row_count) = max(value_count * 1e0 / row_count)
        and max(value_count * 1e0 / row_count) < max(feature_count) as is_top_k
    from cells
    group by {{ keys }}

),

causes as (

    select
        counts.*,
        case
            when counts.label_count > {{ limits().classes }}
                then 'has more classes than the limit of {{ limits().classes }}. Merge rare classes.'
            when classes.rarest_count < counts.row_count
                then
                    'explains the class "' || classes.rarest_class || '" in only ' || {{ to_text('classes.rarest_count') }}
                    || ' of ' || {{ to_text('counts.row_count') }} || ' predictions. Log every class for each. '
                    || 'A model with other classes needs another model_version.'
            when classes.add_up_to_1 and {{ 'false' if setting('units') == 'probability' else 'true' }}
                then 'has contributions that add up to probabilities. Set feature_audit_units: probability.'
            when counts.is_never_right
                then 'never predicts the label. Check that labels and predictions name the classes alike.'
            when counts.is_top_k and counts.row_count >= 30
                then 'has only the largest few contributions of each row, so its scores are unknown. Log them all.'
        end as cause
    from counts
    left join classes on {{ same_keys('counts', 'classes', model_keys()) }}

)

select
    5 as priority,
    {{ text_literal(log_name()) }} || ': model ' || model_name || ', version ' || model_version || ', dataset ' || dataset
    || ' ' || cause as message
from causes
where cause is not null

{% if outcome_weights() and task().explains_each_class -%}
    union all

    select
        6 as priority,
        'feature_audit_weights names "' || weighed.class_name || '", which is no class of the log. Correct it.' as message
    from (values ({{ text_literals(outcome_weights()) | join('), (') }})) as weighed (class_name)
    where weighed.class_name not in (
        select statistics.given_class from {{ ref('int_feature_audit__statistics') }} as statistics
        where statistics.given_class is not null
    )
{%- endif %}
