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

losses as (

    select * from {{ ref('int_feature_audit__corrected_contributions') }}
    where
        {{ narrow_log(contributions, rules_to_apply, slice) }} and {{ is_finite('help') }}
        and correction_id in (select rules.correction_id from rules)

)

select
    batch_id,
    margin_source,
    {{ to_text('cell_id') }} as cell_id,
    term,
    sum(weight * loss) as w_loss,
    sum(weight * {{ margin_to_probability('margin') }}) as w_margin_probability,
    sum(weight * help * margin) as w_help_margin,
    sum(weight * loss_reduction) as w_loss_reduction,
    sum(weight * weight * loss_reduction) as w2_loss_reduction,
    sum(weight * weight * loss_reduction * loss_reduction) as w2_loss_reduction_sq,
    sum(case when is_decisive then weight else 0 end) as w_decisive,
    correction_id
from losses
group by correction_id, batch_id, margin_source, cell_id, term
