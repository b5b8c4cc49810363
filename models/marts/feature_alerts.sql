{%- set period = 'partition by model_name, model_version, dataset, period_start' %}
{%- set series = 'partition by model_name, model_version, dataset, feature' %}
{%- set suspicion = 'round(movement, 9) desc, round(benefit, 9) asc nulls last, feature asc' %}

with findings as (

    select
        *,
        count(*) over ({{ period }}) as finding_count,
        row_number() over ({{ period }}, alert order by {{ suspicion }}) as rank_in_kind
    from {{ ref('int_feature_audit__findings') }} as found
    where not {{ is_accepted('found', 'found.period_start') }}

),

-- When the whole population drifts, most features shift. The largest three say as much as all of them.
listed as (

    select
        *,
        row_number() over ({{ period }} order by {{ suspicion }}) as alert_rank,
        finding_count - count(*) over ({{ period }}) as unlisted_count
    from findings
    where alert != 'shifted' or (rank_in_kind <= 3 and not is_echo)

),

-- A feature's alerts in consecutive periods share a run.
runs as (

    select
        *,
        period_number - row_number() over ({{ series }} order by period_start) as run
    from listed

),

described as (

    select
        *,
        case
            when alert_rank > 1 or unlisted_count = 0 then ''
            when unlisted_count = 1 then ' 1 other feature shifted too and is not listed.'
            else ' ' || {{ to_text('unlisted_count') }} || ' other features shifted too and are not listed.'
        end as unlisted_text,
        case
            when population = 'balanced' and not is_about_size then 'balanced score'
            else case when is_about_size then 'mean absolute contribution' else 'mean contribution' end || case population
                when 'positive' then ' on actual positives'
                when 'negative' then ' on actual negatives'
                else ''
            end
        end || ' went from ' || {{ rounded_text('value_before') }} || ' to ' || {{ rounded_text('value_now') }}
        || ' (' || {{ rounded_text('z_score', 0) }} || ' standard errors'
        || case when population = 'all' then ', judged without labels)' else ')' end as shift_text,
        coalesce(
            'it adds ' || {{ rounded_text('-loss_reduction') }} || ' to the log loss' || case
                when errors_caused + errors_prevented = 0 then ', but changed no decision'
                else
                    ', and caused ' || {{ rounded_text('errors_caused', 0) }}
                    || ' errors while preventing ' || {{ rounded_text('errors_prevented', 0) }}
            end,
            'it pushes toward the wrong class by ' || {{ rounded_text('-balanced_score') }} || ' on average'
        ) as harm_text,
        'mean absolute contribution went from ' || {{ rounded_text('size_before') }} || ' to '
        || {{ rounded_text('size_now') }} as size_text,
        min(period_start) over ({{ series }}, run) as alerting_since
    from runs

)

select
    described.model_name,
    described.model_version,
    described.dataset,
    described.period_start,
    described.feature,
    described.alert,
    described.alert_rank,
    described.feature || case described.alert
        when 'turned_harmful'
            then case
                when described.z_score > 0 then ' turned harmful: ' || described.harm_text || '. Its ' || described.shift_text
                else ' is still harmful: ' || described.harm_text
            end
        when 'went_silent' then ' went silent: its ' || described.size_text
        when 'appeared' then ' appeared: its ' || described.size_text
        else ' shifted: its ' || described.shift_text
    end || '. Based on ' || {{ to_text('described.all_rows') }} || ' predictions.' || described.unlisted_text as message,
    described.z_score,
    described.alerting_since,
    coalesce(described.period_start = versions.live_period_start, false) as is_latest_period
from described
inner join {{ ref('int_feature_audit__versions') }} as versions on {{ same_keys('described', 'versions', model_keys()) }}
