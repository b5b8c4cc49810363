{%- set series = model_keys() | join(', ') -%}
{%- set keys = model_keys() + ['period_number', 'feature'] -%}
{%- set last_three = 'partition by ' ~ series ~ ', feature order by period_number rows 2 preceding' -%}

with features as (

    select * from {{ ref('int_feature_audit__period_features') }}

),

periods as (

    select
        *,
        {{ any_true('has_all_labels') }} over (partition by {{ series }}) as gets_labels
    from {{ ref('int_feature_audit__alert_periods') }}

),

harm as (

    select * from {{ ref('int_feature_audit__harm') }}

),

shifts as (

    {% set period %}partition by {{ series }}, period_number{% endset -%}
    select
        *,
        count(case when has_shifted then 1 end) over ({{ period }}) as shifted_count,
        -- A broken feature moves those that it interacts with, but far less. A shift that is large in itself is no echo.
        distance < max(distance) over ({{ period }}) / 4 and distance < average_size / 2 as is_echo,
        row_number() over (
            partition by {{ series }}, period_number
            order by has_shifted desc nulls last, {{ sort_key('suspicion', 9) }} desc nulls last, feature asc
        ) as shift_rank
    from {{ ref('int_feature_audit__shifts') }}

),

-- When the whole population drifts, most features shift. The largest three say as much as all of them.
evidence as (

    select
        features.*,
        periods.next_period_start,
        periods.labelled_row_count,
        periods.has_all_labels and features.worth is not null as is_labelled,
        periods.gets_labels,
        harm.recovers,
        harm.sound_worth,
        harm.usual_worth,
        harm.worth_stddev,
        harm.baseline_length,
        -- The second case is a relapse, which the first misses while its own baseline still holds the earlier harm.
        harm.collapses or (shifts.has_lost_score and harm.is_worthless) as harm_begins,
        coalesce(
            shifts.has_shifted
            and (
                harm.is_harmed or shifts.is_silent or shifts.is_new or shifts.has_input_broken
                or (shifts.shift_rank <= 3 and not shifts.is_echo)
            ),
            false
        ) as stands_out,
        {% for column in [
            'has_shifted', 'has_jumped', 'has_input_changed', 'has_input_broken', 'has_broken_anew', 'named_value', 'shifted_count',
            'is_silent', 'is_new', 'is_as_before', 'suspicion', 'distance', 'label_correlation', 'lost_correlation',
            'usual_size', 'usual_mean', 'usual_deviation', 'statistic', 'z_score', 'value_before', 'value_now',
        ] -%}
            shifts.{{ column }}{{ ',' if not loop.last }}
        {% endfor %}
    from features
    inner join periods on {{ same_keys('features', 'periods', model_keys() + ['period_number']) }}
    inner join harm on {{ same_keys('features', 'harm', keys) }}
    left join shifts on {{ same_keys('features', 'shifts', keys) }}

),

breaks as (

    select
        *,
        stands_out and has_input_broken and (
            coalesce(has_broken_anew, false)
            or count(case when stands_out and has_input_broken then 1 end) over ({{ last_three }}) = 1
        ) as is_new_break
    from evidence

),

-- A shift is news unless it goes on from the two periods before, without a further jump.
news as (

    select
        *,
        is_new_break or (
            stands_out and (coalesce(has_jumped, false) or count(case when stands_out then 1 end) over ({{ last_three }}) = 1)
        ) as is_news
    from breaks

),

-- A ripple on top of a larger shift must not hide it.
upheavals as (

    select
        *,
        is_news and distance >= max(case when is_news then distance end) over ({{ so_far(['feature']) }}) / 2 as is_upheaval
    from news

)

select
    *,
    {{ last_period_when('is_news') }} as last_news,
    {{ last_period_when('is_upheaval') }} as last_upheaval
from upheavals
