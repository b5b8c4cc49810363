with findings as (

    select * from {{ ref('int_feature_audit__findings') }}
    where alert is not null and not {{ is_accepted('period_start') }}

),

described as (

    select
        *,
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
            'it adds ' || {{ rounded_text('-loss_reduction') }} || ' to the log loss, and caused '
            || {{ rounded_text('errors_caused', 0) }} || ' errors while preventing ' || {{ rounded_text('errors_prevented', 0) }},
            'it pushes toward the wrong class by ' || {{ rounded_text('-balanced_score') }} || ' on average'
        ) as harm_text,
        'mean absolute contribution went from ' || {{ rounded_text('size_before') }} || ' to '
        || {{ rounded_text('size_now') }} as size_text
    from findings

)

select
    described.model_name,
    described.model_version,
    described.dataset,
    described.period_start,
    described.feature,
    described.alert,
    row_number() over (
        partition by described.model_name, described.model_version, described.dataset, described.period_start
        order by round(described.z_score, 6) desc, described.feature asc
    ) as alert_rank,
    described.feature || case described.alert
        when 'turned_harmful'
            then case
                when described.z_score > 0 then ' turned harmful: ' || described.harm_text || '. Its ' || described.shift_text
                else ' is still harmful: ' || described.harm_text
            end
        when 'went_silent' then ' went silent: its ' || described.size_text
        when 'appeared' then ' appeared: its ' || described.size_text
        else ' shifted: its ' || described.shift_text
    end || '. Based on ' || {{ to_text('described.all_rows') }} || ' predictions.' as message,
    described.z_score,
    coalesce(described.period_start = versions.live_period_start, false) as is_latest_period
from described
inner join {{ ref('int_feature_audit__versions') }} as versions on {{ same_keys('described', 'versions', model_keys()) }}
