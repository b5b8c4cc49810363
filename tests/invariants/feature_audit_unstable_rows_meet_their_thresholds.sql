{%- set low = number_setting('unstable_low') -%}

select *
from {{ ref('feature_audit', 'unstable_features') }}
where not coalesce(
    max_contrib > {{ number_setting('unstable_high') }} and lowest_help < {{ low }}
    and kind = case when min_contrib < {{ low }} then 'sometimes_harmful' else 'sometimes_idle' end,
    false
)
