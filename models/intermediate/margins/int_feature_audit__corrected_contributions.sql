{{ config(materialized='ephemeral') }}

{%- set contributions = ref('int_feature_audit__raw_values') if has_raw_values() else ref('stg_feature_audit__contributions') %}
{%- set kept = ['cell_id', 'cell', 'logged_time', 'term', 'weight', 'contribution', 'help'] %}
{%- do kept.extend(['slice_id', 'outcome_id', 'has_values', 'logged_number', 'logged_text']) if has_raw_values() %}

-- depends_on: {{ ref('stg_feature_audit__contributions') }}
with contributions as (

    select * from {{ contributions }}
    where status in ('labelled', 'pending')

),

rules as (

    select * from {{ ref('int_feature_audit__margin_rules') }}

),

on_one_scale as (

    select
        rules.correction_id,
        rules.batch_id,
        {% for column in cell_columns() + kept -%}
            contributions.{{ column }},
        {% endfor -%}
        contributions.help * rules.contribution_scale as scaled_help,
        case when rules.margin_basis = 'total' then contributions.total else contributions.margin end as margin,
        {{ probability_to_margin('rules.threshold') }} as threshold_margin,
        {{ toward_truth('contributions.true_class') }} as toward_truth
    from contributions
    left join {{ as_lookup('rules') }} as rules
        on {{ same_keys('contributions', 'rules', model_keys() + ['slice_start', 'margin_source']) }}

),

margins as (

    select
        *,
        {{ true_class_margin('margin', 'toward_truth') }} as true_margin,
        {{ decisive_help('margin', 'threshold_margin', 'predicted_class', 'toward_truth') }} as decisive_help
    from on_one_scale

)

select
    *,
    {{ log_loss('true_margin') }} as loss,
    {{ log_loss('(true_margin - scaled_help)') }} - {{ log_loss('true_margin') }} as loss_reduction,
    scaled_help / decisive_help > 1 as is_decisive
from margins
