{{ config(materialized='ephemeral') }}

{%- set since_shift = so_far(['feature', 'last_upheaval']) %}

-- The baseline soon absorbs a shift, so the periods after it are compared with what was usual before it.
with aftermath as (

    select
        *,
        power(mean - first_value(mean) over ({{ since_shift }}), 2)
        + power(deviation - first_value(deviation) over ({{ since_shift }}), 2)
        < power(mean - first_value(usual_mean) over ({{ since_shift }}), 2)
        + power(deviation - first_value(usual_deviation) over ({{ since_shift }}), 2)
        or label_correlation / nullif(first_value(lost_correlation) over ({{ since_shift }}), 0) < 0.5 as is_displaced,
        {{ any_true('stands_out and has_input_broken') }} over ({{ since_shift }}) as is_after_break,
        first_value(usual_worth) over ({{ since_shift }}) as worth_before,
        first_value(greatest(worth_stddev, worth_stderr)) over ({{ since_shift }}) as worth_noise,
        first_value(baseline_length) over ({{ since_shift }}) as periods_before,
        first_value(naive_loss) over ({{ since_shift }}) / 100 as least_damage,
        avg(worth) over ({{ since_shift }}) as worth_since,
        count(worth) over ({{ since_shift }}) as periods_since
    from {{ ref('int_feature_audit__findings') }}

),

-- Harm that no single period shows can add up, while a feature that used to help stays where it shifted to.
-- A sound input may come to be worth less, but a broken one answers for any loss that matters.
pooled as (

    select
        *,
        last_upheaval > 0 and {{ all_true('coalesce(is_displaced, false)') }} over ({{ since_shift }}) as stays_displaced,
        worth_before * sqrt(periods_before) > 2.5 * worth_noise
        and (worth_before - worth_since) * sqrt(periods_since) > 2.5 * worth_noise
        and worth_before - worth_since > least_damage
        and (worth_since < worth_before / 10 or is_after_break) as has_added_up
    from aftermath

),

-- A lucky period must not cut one fault in two, so at first it takes less to keep harm confirmed than to confirm it.
-- Only at first: a real feature can stay at half its worth for good.
confirmed as (

    select
        *,
        stays_displaced and (has_added_up or (
            period_number < last_upheaval + 7 and worth_since < worth_before / 2
            and {{ any_true('coalesce(has_added_up or harm_begins, false)') }} over ({{ since_shift }})
        )) as has_harmed_since_shift
    from pooled

),

states as (

    select
        *,
        {{ last_period_when('harm_begins') }} > {{ last_period_when('recovers') }}
        or period_number <= max(case when has_harmed_since_shift then period_number else 0 end) over (
            partition by {{ model_keys() | join(', ') }}, feature, last_upheaval
        ) as is_harming,
        coalesce(sound_worth, worth_before) - worth as damage,
        -- Labels do not clear a broken input while they hint at a loss that they cannot yet confirm.
        is_labelled and not coalesce(is_after_break and stays_displaced and worth_before - worth_since > least_damage, false)
            as is_settled
    from confirmed

),

events as (

    select
        *,
        is_news or (stands_out and (is_harming or not is_settled)) as opens,
        not is_harming and (
            is_settled
            -- A blip: gone in the very next period.
            or (is_as_before and period_number = last_news + 1)
            -- No label will ever tell, and the shift has become the baseline.
            or (not gets_labels and period_number >= last_news + {{ setting('baseline_periods') | int }})
        ) as closes
    from states

),

spans as (

    select
        *,
        {{ last_period_when('opens') }} as last_opening,
        {{ last_period_when('closes and not opens') }} as last_closing
    from events

)

-- The periods of one incident share the period in which the feature was last clear.
select * from spans
where last_opening > last_closing
