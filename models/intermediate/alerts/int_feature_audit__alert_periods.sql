{%- set series = model_keys() | join(', ') -%}

with cells as (

    select
        *,
        -- History from the first release has no margins, and spreads only under squared weights.
        coalesce(w_margin, w_total) as w_output,
        coalesce(w_margin_spread, w2_total_spread * w / w2) as w_output_spread,
        case when status = 'labelled' then w end as labelled_w,
        sum(w) over (partition by {{ series }}, period_start, true_class)
        / sum(w) over (partition by {{ series }}, period_start, status) as class_share
    from {{ ref('int_feature_audit__accepted_predictions') }}
    where period_start is not null and status in ('labelled', 'pending')

),

periods as (

    select
        {{ series }},
        period_start,
        cast(sum(case when status = 'labelled' then row_count else 0 end) as bigint) as labelled_row_count,
        sum(w) as w,
        sum(w) * sum(w) / sum(w2) as effective_rows,
        sum(case when status = 'pending' then w else 0 end) / sum(w) as pending_share,
        -- The loss of knowing nothing but the mean label, or the class balance.
        coalesce(
            {{ pooled_spread('w_label_spread', 'labelled_w', 'w_label') }}, -sum(labelled_w * ln(class_share))
        ) / sum(labelled_w) as naive_loss,
        sum(w_total) / sum(w) as total_mean,
        sum(w_output) / sum(w) as margin_mean,
        {{ pooled_spread('w_output_spread', 'w', 'w_output') }} / sum(w) as margin_variance
    from cells
    group by {{ series }}, period_start

),

numbered as (

    select
        *,
        row_number() over (partition by {{ series }} order by period_start) as period_number,
        lead(period_start) over (partition by {{ series }} order by period_start) as next_period_start,
        {{ rounded('effective_rows', 6) }} >= 30 as has_enough_rows,
        min(case when {{ rounded('effective_rows', 6) }} >= 30 then pending_share else 1 end) over (
            partition by {{ series }} order by period_start rows {{ setting('baseline_periods') | int }} preceding
        ) as usual_pending_share,
        -- One wild label of a regressor would widen the baseline of every feature's worth, and hide harm for as long.
        {% if task().has_classes -%}
            false
        {%- else -%}
            coalesce(ln(nullif(abs(naive_loss), 0)) > ln(10) + avg(ln(nullif(abs(naive_loss), 0))) over (
                partition by {{ series }} order by period_start
                rows between {{ setting('baseline_periods') | int }} preceding and 2 following
            ), false)
        {%- endif %} as has_wild_labels
    from periods

),

-- Labels are due only beyond the share that this series never gets, give or take chance.
labels_due as (

    select
        *,
        case when has_wild_labels then 0 else {{ rounded('effective_rows * (1 - pending_share)', 6) }} end as labels,
        effective_rows * greatest(
            pending_share - usual_pending_share - 5 * sqrt(abs(usual_pending_share * (1 - usual_pending_share)) / effective_rows),
            0
        ) as labels_due
    from numbered

)

select
    {{ series }},
    period_start,
    period_number,
    next_period_start,
    labelled_row_count,
    w,
    effective_rows,
    total_mean,
    margin_mean,
    margin_variance,
    has_enough_rows,
    has_enough_rows and count(case when has_enough_rows then 1 end) over ({{ so_far() }}) > 3 as is_judged,
    labels >= 30 and labels_due <= labels / 4 as has_most_labels,
    {{ 'false' if task().explains_one_class else 'labels >= 30 and labels_due <= labels / 20' }} as has_all_labels,
    -- Labels seldom arrive in random order, so those still due can move a mean: by this many standard errors, at most.
    sqrt(labels_due) as label_bias,
    coalesce(naive_loss, 0) as naive_loss
from labels_due
