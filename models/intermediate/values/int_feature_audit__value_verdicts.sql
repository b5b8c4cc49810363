{{ config(materialized='ephemeral') }}

{%- set series = model_keys() | join(', ') %}
{%- set range = series ~ ', feature, value_label' %}

with outcomes as (

    select * from {{ ref('int_feature_audit__value_weights') }}

),

ranges as (

    select
        {{ range }},
        {% for view in ['first', 'second'] -%}
            sum({{ view }}_weight * margin_w) as {{ view }}_w,
            sum({{ view }}_weight * w_loss_reduction) / nullif(sum({{ view }}_weight * margin_w), 0) as {{ view }}_benefit,
            {% for sum in ['margin_w2', 'w2_loss_reduction', 'w2_loss_reduction_sq'] -%}
                sum(power({{ view }}_weight, 2) * {{ sum }}) as {{ view }}_{{ sum }},
            {% endfor -%}
        {% endfor -%}
        sum(margin_non_zero_count) as non_zero_count,
        {{ all_true('has_both_sides') }} as has_both_sides,
        max(model_loss) as model_loss
    from outcomes
    group by {{ range }}

),

-- Which classes fall into a range is the very thing that is judged, so unlike a feature's, this error includes it.
errors as (

    select
        *,
        {% for view in ['first', 'second'] -%}
            {{ mean_stderr(
                view ~ '_benefit', view ~ '_w', view ~ '_margin_w2', view ~ '_w2_loss_reduction', view ~ '_w2_loss_reduction_sq'
            ) }} as {{ view }}_stderr,
        {% endfor -%}
        {{ critical_z(0.05, 'count(*) over (partition by ' ~ series ~ ')') }} as critical_z
    from ranges

)

-- Where another feature misleads, a weak one seems to as well. So harm must also reach 2% of the model's loss.
select
    {{ range }},
    second_benefit as benefit,
    case when non_zero_count > 1 then second_stderr end as benefit_stderr,
    case
        when non_zero_count = 0 then 'idle'
        when non_zero_count < 30 or not has_both_sides then 'inconclusive'
        when
            first_benefit < -greatest(critical_z * first_stderr, model_loss / 50)
            and second_benefit < -greatest(critical_z * second_stderr, model_loss / 50) then 'harmful'
        when first_benefit > critical_z * first_stderr and second_benefit > critical_z * second_stderr then 'helpful'
        else 'inconclusive'
    end as verdict
from errors
