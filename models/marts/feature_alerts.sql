{%- set period = 'partition by model_name, model_version, dataset, period_start' -%}

with periods as (

    select
        *,
        {{ any_true('has_just_broken') }} over ({{ period }}, is_accepted) and not (has_just_broken or is_recent) as is_overtaken
    from {{ ref('int_feature_audit__incident_periods') }}

),

-- Damage that labels have shown goes before any suspicion. But no old incident may hide an input that has just broken,
-- and one that does damage goes before the features that it drags along.
ranked as (

    select
        *,
        row_number() over (
            {{ period }}, is_accepted
            order by
                is_overtaken asc, has_just_broken and damage is not null desc, {{ sort_key('damage', 9) }} desc nulls last,
                has_just_broken desc, {{ sort_key('suspicion', 9) }} desc, feature asc
        ) as alert_rank,
        shifted_count - count(case when has_shifted then 1 end) over ({{ period }}) as unlisted_count
    from periods

)

select
    model_name,
    model_version,
    dataset,
    period_start,
    feature,
    kind as alert,
    alert_rank,
    message || case
        when alert_rank = 1 and unlisted_count = 1 then ' 1 other feature shifted too.'
        when alert_rank = 1 and unlisted_count > 1 then ' ' || {{ to_text('unlisted_count') }} || ' other features shifted too.'
        else ''
    end as message,
    z_score,
    opened_at,
    is_latest_period
from ranked
where not is_accepted
