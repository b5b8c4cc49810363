{{ materialized_as('incremental', key='correction_id', full_refresh=false) }}
{{ config(pre_hook='{{ feature_audit.discard_outdated_corrections() }}') }}

{%- set contributions = ref('stg_feature_audit__contributions') %}
{%- set slice = model_keys() + ['slice_start'] %}

{%- set rules_to_apply %}
    select * from {{ ref('int_feature_audit__margin_rules') }}
    where correction_id is not null and is_scannable
    {%- if is_incremental() %} and correction_id not in (select stored.correction_id from {{ this }} as stored){% endif %}
{%- endset %}

-- Only a whole batch shows its scale and its threshold. Where the scan assumed others, this reads that batch again.
with rules as (

    {{ rules_to_apply }}

),

contributions as (

    select * from {{ contributions }}
    where {{ narrow_log(contributions, rules_to_apply, slice) }}

),

on_one_scale as (

    select
        rules.correction_id,
        rules.batch_id,
        rules.margin_source,
        contributions.cell_id,
        contributions.term,
        contributions.weight,
        contributions.predicted_class,
        contributions.help as logged_help,
        contributions.help * rules.contribution_scale as help,
        case when rules.margin_basis = 'total' then contributions.total else contributions.margin end as margin,
        {{ probability_to_margin('rules.threshold') }} as threshold_margin,
        {{ toward_truth('contributions.true_class') }} as toward_truth
    from contributions
    inner join rules on {{ same_keys('contributions', 'rules', slice + ['margin_source']) }}
    where contributions.status in ('labelled', 'pending') and {{ is_finite('contributions.help') }}

),

margins as (

    select
        *,
        {{ true_class_margin('margin', 'toward_truth') }} as true_margin,
        {{ decisive_help('margin', 'threshold_margin', 'predicted_class', 'toward_truth') }} as decisive_help
    from on_one_scale

),

losses as (

    select
        *,
        {{ log_loss('true_margin') }} as loss,
        {{ log_loss('(true_margin - help)') }} - {{ log_loss('true_margin') }} as loss_reduction
    from margins

)

select
    batch_id,
    margin_source,
    {{ to_text('cell_id') }} as cell_id,
    term,
    sum(weight * loss) as w_loss,
    sum(weight * {{ margin_to_probability('margin') }}) as w_margin_probability,
    sum(weight * logged_help * margin) as w_help_margin,
    sum(weight * loss_reduction) as w_loss_reduction,
    sum(weight * weight * loss_reduction) as w2_loss_reduction,
    sum(weight * weight * loss_reduction * loss_reduction) as w2_loss_reduction_sq,
    sum(case when help / decisive_help > 1 then weight else 0 end) as w_decisive,
    correction_id
from losses
group by correction_id, batch_id, margin_source, cell_id, term
