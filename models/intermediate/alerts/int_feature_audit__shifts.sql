{%- set series = model_keys() | join(', ') -%}

-- Harm never becomes the baseline.
with statistics as (

    select
        *,
        not is_harmed and value is not null as is_sound,
        {{ baseline_place('case when not is_harmed then value end', ['feature', 'statistic']) }} as baseline_place
    from {{ ref('int_feature_audit__alert_statistics') }}

),

baselines as (

    select
        *,
        least(baseline_place, {{ setting('baseline_periods') | int }}) as baseline_length,
        {% for column in ['value', 'sampling_variance', 'size', 'deviation', 'rest_mean', 'rest_deviation'] -%}
            avg(case when is_sound then {{ column }} end) over ({{ baseline(['feature', 'statistic']) }}) as usual_{{ column }},
        {% endfor -%}
        stddev_samp(case when is_sound then value end) over ({{ baseline(['feature', 'statistic']) }}) as baseline_stddev
    from statistics

),

-- A shift must matter beside the feature's own size, and beside the average feature's.
scales as (

    {% set peers %}partition by {{ series }}, period_number, statistic{% endset -%}
    select
        *,
        avg(usual_size) over ({{ peers }}) as average_size,
        greatest(usual_size, avg(usual_size) over ({{ peers }}) / 5) as scale
    from baselines
    where baseline_length >= 3 and value is not null

),

-- How far a statistic moves when nothing is wrong: the greatest of four reasons.
swings as (

    select
        *,
        greatest(
            baseline_stddev,
            sqrt(greatest(sampling_variance, usual_sampling_variance) * (1 + 1e0 / baseline_length)),
            {{ number_setting('min_shift') }} * tolerance * scale / case when is_ratio then usual_size + 1e-12 else 1 end,
            sway * least(abs(rest_mean - usual_rest_mean) / (usual_rest_deviation + 1e-12), 0.5)
            * case when is_ratio then 1 else usual_deviation end,
            1e-9 * case when statistic = 'value_mean' then abs(usual_value) + 1e-100 else 1 end
        ) as swing
    from scales

),

-- The last three periods are also judged together, against the baseline that came before them all.
distances as (

    {% set history %}partition by {{ series }}, feature, statistic order by period_number{% endset -%}
    {% set last_three %}partition by {{ series }}, feature, statistic order by period_number rows 2 preceding{% endset -%}
    select
        *,
        (value - usual_value) / swing as z,
        abs(value - lag(value) over ({{ history }})) > 4 * swing as is_sudden,
        (value - lag(usual_value, 2) over ({{ history }})) / lag(swing, 2) over ({{ history }}) as earlier_z,
        (min(value) over ({{ last_three }}) - lag(usual_value, 2) over ({{ history }}))
        / lag(swing, 2) over ({{ history }}) as run_above,
        (lag(usual_value, 2) over ({{ history }}) - max(value) over ({{ last_three }}))
        / lag(swing, 2) over ({{ history }}) as run_below,
        case
            when input_order is not null then usual_deviation
            when is_ratio then abs(value - usual_value) * usual_deviation
            else abs(value - usual_value)
        end as distance
    from swings

),

-- 1 is the limit: 4 swings at once, or fewer in three periods running. Real data has spikes, so one period must also
-- be several of the baseline's deviations out. An input must change fourfold to be stuck in part, rescaled or cut loose.
strengths as (

    select
        *,
        case
            when trouble * z < 0 then 0
            when statistic = 'stuck_share' and not can_open and (value < 4 * usual_value or named_value is null) then 0
            when statistic = 'value_size' and abs(value - usual_value) < ln(4) then 0
            when statistic = 'label_correlation' and (abs(usual_value) < swing / 2 or value / nullif(usual_value, 0) > 0.25)
                then 0
            else greatest(
                abs(value - usual_value) / greatest(least(spike, 4) * swing, spike * baseline_stddev),
                coalesce(greatest(run_above, run_below), 0) / run
            )
        end as strength
    from distances

),

-- Strength alone would put first any neighbour that hardly varies, so the distance in the contributions' units counts too.
ranked as (

    select
        *,
        strength * distance as suspicion,
        row_number() over (
            partition by {{ series }}, period_number, feature
            order by
                strength > 1 desc nulls last,
                case when strength > 1 then coalesce(input_order, 9) else coalesce(input_order, 0) end asc,
                {{ sort_key('strength * distance', 9) }} desc nulls last, statistic asc
        ) as clarity
    from strengths

)

select
    {{ series }},
    period_number,
    feature,
    max(case when can_open then strength end) > 1 as has_shifted,
    {{ any_true('can_open and strength > 1 and is_sudden') }} as has_jumped,
    {{ any_true('is_break and strength > 1 and is_sudden') }} as has_broken_anew,
    {{ any_true('input_order is not null and strength > 1') }} as has_input_changed,
    {{ any_true('is_break and strength > 1') }} as has_input_broken,
    {{ any_true("statistic = 'balanced_score' and strength > 1") }} as has_lost_score,
    {{ any_true("statistic = 'size' and size <= usual_size / 100") }} as is_silent,
    {{ any_true("statistic = 'size' and usual_size <= size / 100") }} as is_new,
    coalesce(max(abs(earlier_z)) < 2 and {{ all_true('has_enough_rows') }}, false) as is_as_before,
    max(suspicion) as suspicion,
    max(case when strength > 1 then distance else 0 end) as distance,
    max(case when statistic = 'size' then average_size end) as average_size,
    max(case when statistic = 'size' then usual_size end) as usual_size,
    max(case when statistic = 'mean' then usual_value end) as usual_mean,
    max(case when statistic = 'mean' then usual_deviation end) as usual_deviation,
    max(case when statistic = 'label_correlation' then value end) as label_correlation,
    max(case when statistic = 'label_correlation' and strength > 1 then usual_value end) as lost_correlation,
    max(case when clarity = 1 then statistic end) as statistic,
    max(case when clarity = 1 then abs(z) end) as z_score,
    max(case when clarity = 1 then named_value end) as named_value,
    {% for name, prefix in {'value_before': 'usual_', 'value_now': ''}.items() -%}
        max(case when clarity = 1 then case statistic
            when 'deviation' then {{ prefix }}deviation
            when 'value_size' then exp({{ prefix }}value)
            else {{ prefix }}value
        end end) as {{ name }}{{ ',' if not loop.last }}
    {% endfor %}
from ranked
group by {{ series }}, period_number, feature
