{%- set low = scaled_setting('unstable_low') -%}

select
    model_name,
    model_version,
    dataset,
    feature,
    contrib_std,
    min_contrib,
    max_contrib,
    lowest_help,
    harm_share,
    hits,
    case when min_contrib < {{ low }} then 'sometimes_harmful' else 'sometimes_idle' end as kind,
    row_number() over (
        partition by model_name, model_version, dataset order by {{ sort_key('contrib_std') }} desc nulls last, feature asc
    ) as std_rank
from {{ ref('int_feature_audit__feature_metrics') }}
where scope = 'overall' and max_contrib > {{ scaled_setting('unstable_high') }} and lowest_help < {{ low }}
