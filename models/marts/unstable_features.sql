{%- set low = scaled_setting('unstable_low') -%}
{%- set keys = model_keys() + ['feature'] -%}
{%- set peers = 'partition by ' ~ model_keys() | join(', ') -%}

with unstable as (

    select
        *,
        case when min_contrib < {{ low }} then 'sometimes_harmful' else 'sometimes_idle' end as kind,
        row_number() over ({{ peers }} order by {{ sort_key('contrib_std') }} desc nulls last, feature asc) as std_rank
    from {{ ref('int_feature_audit__feature_metrics') }}
    where scope = 'overall' and max_contrib > {{ scaled_setting('unstable_high') }} and lowest_help < {{ low }}

),

worst_parts as (

    select
        {{ keys | join(', ') }},
        {% for scope in ['value', 'segment'] -%}
            max(case when scope = '{{ scope }}' then part end) as worst_{{ scope }},
            {{ any_true("case when scope = '" ~ scope ~ "' then is_significant end") }} as worst_{{ scope }}_is_significant,
            {% for column in ['share_of_harm', 'share_of_predictions', 'errors_caused', 'errors_prevented'] -%}
                max(case when scope = '{{ scope }}' then {{ column }} end) as worst_{{ scope }}_{{ column }},
            {% endfor -%}
        {% endfor -%}
        -min(case when is_concentrated then total_benefit end) as potential
    from {{ ref('int_feature_audit__worst_parts') }}
    group by {{ keys | join(', ') }}

),

placed as (

    select
        unstable.model_name,
        unstable.model_version,
        unstable.dataset,
        unstable.feature,
        unstable.contrib_std,
        unstable.min_contrib,
        unstable.max_contrib,
        unstable.lowest_help,
        unstable.harm_share,
        unstable.hits,
        unstable.kind,
        unstable.std_rank,
        worst_parts.worst_value,
        worst_parts.worst_value_is_significant,
        worst_parts.worst_value_share_of_harm,
        worst_parts.worst_value_share_of_predictions,
        worst_parts.worst_value_errors_caused,
        worst_parts.worst_value_errors_prevented,
        worst_parts.worst_segment,
        worst_parts.worst_segment_is_significant,
        worst_parts.worst_segment_share_of_harm,
        worst_parts.worst_segment_share_of_predictions,
        worst_parts.worst_segment_errors_caused,
        worst_parts.worst_segment_errors_prevented,
        worst_parts.potential / unstable.predictions as potential
    from unstable
    left join worst_parts on {{ same_keys('unstable', 'worst_parts', keys) }}

)

select
    *,
    row_number() over ({{ peers }} order by {{ sort_key('potential') }} desc nulls last, std_rank asc) as potential_rank
from placed
