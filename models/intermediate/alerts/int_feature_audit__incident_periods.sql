{%- set series = model_keys() | join(', ') -%}
{%- set incident = so_far(['feature', 'last_closing']) -%}
{%- set since_most_telling = so_far(['feature', 'last_closing', 'most_telling']) -%}

with episodes as (

    select
        *,
        is_harming and worth is not null as shows_harm,
        (is_silent or is_new) and not has_input_broken as is_about_size,
        -- What happened to the input says most, though a fault that began late in a period shows only in the next.
        case when is_new_break then period_number when has_input_changed then 0.5e0 / period_number else -period_number end
            as telling
    from {{ ref('int_feature_audit__episodes') }}

),

versions as (

    select * from {{ ref('int_feature_audit__versions') }}

),

most_telling as (

    select
        *,
        max(telling) over ({{ incident }}) as most_telling
    from episodes

),

-- In each period: the change that opened the incident, and the damage so far.
known as (

    select
        {{ series }},
        period_start,
        next_period_start,
        feature,
        is_settled,
        has_shifted,
        shifted_count,
        coalesce(suspicion, 0) as suspicion,
        case when has_shifted then z_score else 0 end as z_score,
        first_value(period_start) over ({{ incident }}) as opened_at,
        first_value(case when is_silent then 'went_silent' when is_new then 'appeared' else 'shifted' end) over ({{ incident }})
            as change,
        first_value(case when is_about_size then 'size' else statistic end) over ({{ since_most_telling }}) as statistic,
        first_value(case when is_about_size then usual_size else value_before end) over ({{ since_most_telling }})
            as value_before,
        first_value(case when is_about_size then size else value_now end) over ({{ since_most_telling }}) as value_after,
        first_value(coalesce(named_value, '')) over ({{ since_most_telling }}) as named_value,
        {{ any_true('coalesce(has_input_changed, false)') }} over ({{ incident }}) as has_input_changed,
        period_number - first_value(period_number) over ({{ incident }}) < 3 as is_recent,
        coalesce(period_number - max(case when is_new_break then period_number end) over ({{ incident }}) < 3, false)
            as has_just_broken,
        {{ any_true('is_harming') }} over ({{ incident }}) as is_confirmed,
        cast(sum(case when shows_harm then labelled_row_count end) over ({{ incident }}) as bigint) as labelled_rows,
        {% for mean in ['damage', 'worth'] -%}
            sum(case when shows_harm then labelled_row_count * {{ mean }} end) over ({{ incident }})
            / sum(case when shows_harm then labelled_row_count end) over ({{ incident }}) as {{ mean }},
        {% endfor -%}
        sum(case when shows_harm then errors_caused end) over ({{ incident }}) as errors_caused,
        sum(case when shows_harm then errors_prevented end) over ({{ incident }}) as errors_prevented,
        max(benefit_measure) over (partition by {{ series }}, feature) as damage_measure
    from most_telling

),

kinds as (

    select
        *,
        case
            when worth < 0 and coalesce(errors_caused > errors_prevented, true) then 'turned_harmful'
            else change
        end as kind,
        case when is_confirmed or is_settled then 'open' else 'awaiting_labels' end as status
    from known

)

select
    kinds.*,
    kinds.feature || ' ' || replace(kinds.kind, '_', ' ') || ': ' || {{ change_in_words('kinds') }} || '. '
    || case
        when kinds.damage is not null
            then
                'On ' || {{ to_text('kinds.labelled_rows') }} || ' labelled predictions it cost '
                || {{ rounded_text('kinds.damage') }}
                || case kinds.damage_measure when 'balanced_score' then ' of balanced score' else ' in {{ task().loss_name }}' end
                || coalesce(
                    ' (errors caused: ' || {{ rounded_text('nullif(kinds.errors_caused, 0)', 0) }}
                    || ', prevented: ' || {{ rounded_text('kinds.errors_prevented', 0) }} || ')',
                    ''
                ) || '.'
        when kinds.is_confirmed then 'Labels showed harm before that, and have not cleared it.'
        when kinds.is_settled then 'Labels show no clear harm.'
        else 'Labels have yet to show whether it does harm.'
    end as message,
    coalesce(kinds.period_start = versions.live_period_start, false) as is_latest_period,
    {{ is_accepted('kinds', 'kinds.period_start') }} as is_accepted
from kinds
inner join versions on {{ same_keys('kinds', 'versions', model_keys()) }}
