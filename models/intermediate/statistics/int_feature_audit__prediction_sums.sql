{%- set cell = prediction_cell_columns() | join(', ') -%}

with statistics as (

    select
        *,
        {{ toward_truth('true_class') }} as toward_positive
    from {{ ref('int_feature_audit__statistics') }}

),

-- A prediction's own terms become columns, turned from help back toward the positive class.
cells as (

    select
        {{ cell }},
        min(first_predicted_at) as first_predicted_at,
        max(case when term_kind = 'total' then value_count end) as row_count,
        max(case when term_kind = 'total' then w end) as w,
        max(case when term_kind = 'total' then w2 end) as w2,
        {% for term in ['total', 'margin', 'probability', 'label', 'miss'] -%}
            max(case when term_kind = '{{ term }}' then toward_positive * w_help end) as w_{{ term }},
            max(case when term_kind = '{{ term }}' then w_help_spread end) as w_{{ term }}_spread,
            max(case when term_kind = '{{ term }}' then toward_positive * w2_help end) as w2_{{ term }},
            max(case when term_kind = '{{ term }}' then w2_help_spread end) as w2_{{ term }}_spread,
            max(case when term_kind = '{{ term }}' then least(toward_positive * min_help, toward_positive * max_help) end)
                as min_{{ term }},
            max(case when term_kind = '{{ term }}' then greatest(toward_positive * min_help, toward_positive * max_help) end)
                as max_{{ term }},
        {% endfor -%}
        max(case when term_kind = 'total' then toward_positive * w_help_margin end) as w_total_margin,
        -- A binary scan spares itself a term: it has what the margin as a whole takes off the loss of a margin of 0.
        coalesce(max(case when term_kind = 'loss' then w_help end), max(case
            when term_kind = 'margin' and {{ 'true' if task().has_threshold else 'false' }}
                then w * {{ log_loss('(' ~ true_class_margin('0', 'toward_positive') ~ ')') }} - w_loss_reduction
        end)) as w_loss,
        max(case when term_kind = 'log_link_loss' then w_help end) as w_log_link_loss,
        max(case when term_kind = 'total_less_probability' then w2_help_spread end) as w2_total_less_probability_spread,
        cast(sum(case when term_kind = 'feature' then value_count else 0 end) as bigint) as value_count,
        cast(sum(case when term_kind = 'bias' then value_count else 0 end) as bigint) as bias_count,
        max(case when term_kind = 'total' and status in ('labelled', 'pending') then base_value_count else 0 end)
            as base_value_count,
        cast(sum(case when feature is not null then not_finite_count else 0 end) as bigint) as not_finite_count,
        count(case when term_kind = 'feature' then 1 end) as feature_count
    from statistics
    group by {{ cell }}

)

-- A sum is a margin only with the bias in it. Were that judged per outcome, one gap would leave out a whole outcome.
select
    *,
    case margin_source
        when 'predicted_class' then false
        when 'sum' then coalesce(
            {{ all_true("case when status in ('labelled', 'pending') then bias_count = row_count end") }} over (
                partition by batch_id, margin_source
            ),
            false
        )
        else true
    end as has_margin
from cells
