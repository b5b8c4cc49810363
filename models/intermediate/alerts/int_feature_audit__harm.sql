{%- set series = model_keys() | join(', ') -%}

-- What labels say about each feature in each period. Without them, `worth` is NULL and nothing changes.
with features as (

    select
        *,
        {{ baseline_place('worth', ['feature']) }} as baseline_place
    from {{ ref('int_feature_audit__period_features') }}

),

baselines as (

    select
        *,
        avg(worth) over ({{ baseline(['feature']) }}) as usual_worth,
        stddev_samp(worth) over ({{ baseline(['feature']) }}) as baseline_stddev
    from features

),

-- A collapse is a fall that is unusual, that matters, and that surely leaves under a tenth of the worth.
collapses as (

    select
        *,
        baseline_place >= 3
        and usual_worth - worth > 2.5 * greatest(baseline_stddev, worth_stderr)
        and usual_worth - worth > naive_loss / 100
        and worth + 2 * worth_stderr < greatest(usual_worth, 0) / 10 as collapses
    from baselines

),

-- From then on the feature is held to what it was worth before, however long the harm lasts.
standards as (

    select
        *,
        max(case when collapses then usual_worth end) over ({{ so_far(['feature']) }}) as sound_worth
    from collapses

),

headrooms as (

    select
        *,
        worth - case when sound_worth < 0 then 0 else sound_worth / 10 end as headroom
    from standards

),

-- One fair period may be luck. A recovery is beyond doubt, or complete, or three periods long.
-- A period is also fair if its damage is too small to matter.
recoveries as (

    select
        *,
        not collapses and (
            headroom >= 2 * worth_stderr
            or worth >= sound_worth
            or count(case when headroom >= 0 or sound_worth - worth < naive_loss / 100 then 1 end) over (
                partition by {{ series }}, feature order by period_number rows 2 preceding
            ) = 3
        ) as recovers
    from headrooms

)

select
    {{ series }},
    period_number,
    feature,
    coalesce(collapses, false) as collapses,
    coalesce(recovers, false) as recovers,
    coalesce(headroom < -2 * worth_stderr, false) as is_worthless,
    {{ last_period_when('collapses') }} > {{ last_period_when('recovers') }} as is_harmed,
    sound_worth,
    usual_worth,
    baseline_stddev as worth_stddev,
    least(baseline_place, {{ setting('baseline_periods') | int }}) as baseline_length
from recoveries
