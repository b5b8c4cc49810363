{{ config(materialized='ephemeral') }}

select
    {% for column in prediction_cell_columns() + [
        'feature', 'value_count', 'non_zero_count', 'not_finite_count', 'min_help', 'max_help', 'most_harmed',
        'w', 'w_help', 'w_size', 'w_help_spread', 'w_help_margin', 'w2', 'w2_help', 'w2_help_spread',
        'hit_count', 'hit_w', 'hit_w_help', 'hit_w_help_spread', 'hit_w2', 'hit_w2_help', 'hit_w2_help_spread',
        'hit_min_help', 'hit_max_help',
    ] -%}
        statistics.{{ column }},
    {% endfor -%}
    {% for sum in ['w_loss_reduction', 'w2_loss_reduction', 'w2_loss_reduction_sq', 'w_decisive'] -%}
        coalesce(corrections.{{ sum }}, statistics.{{ sum }}) as {{ sum }},
    {% endfor -%}
    -- Days frozen before these were stored are binary, where they follow from the sums of help.
    coalesce(statistics.w_contribution, {{ toward_truth('statistics.true_class') }} * statistics.w_help) as w_contribution,
    coalesce(statistics.w_contribution_size, statistics.w_size) as w_contribution_size,
    coalesce(statistics.w_contribution_spread, statistics.w_help_spread) as w_contribution_spread,
    coalesce(
        {{ toward_truth('statistics.true_class') }} * corrections.w_help_margin,
        statistics.w_contribution_margin,
        {{ toward_truth('statistics.true_class') }} * statistics.w_help_margin
    ) as w_contribution_margin,
    predictions.contribution_scale,
    predictions.has_margin
from {{ ref('int_feature_audit__statistics') }} as statistics
inner join {{ ref('int_feature_audit__accepted_predictions') }} as predictions
    on {{ same_keys('statistics', 'predictions', ['batch_id', 'cell_id']) }}
left join {{ ref('int_feature_audit__corrections') }} as corrections
    on {{ same_keys('statistics', 'corrections', ['batch_id', 'cell_id']) }} and statistics.feature = corrections.term
where statistics.term_kind = 'feature'
