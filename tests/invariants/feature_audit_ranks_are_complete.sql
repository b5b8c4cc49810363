{%- set ranks = {
    'feature_selection': ('selection_rank', []),
    'feature_scores': ('score_rank', []),
    'feature_score_history': ('score_rank', ['period_start']),
    'feature_segment_scores': ('score_rank', ['segment']),
    'unstable_features': ('std_rank', []),
    'feature_value_scores': ('value_order', ['feature']),
    'feature_alerts': ('alert_rank', ['period_start']),
    'harmful_predictions': ('harm_rank', ['feature']),
    'incident_predictions': ('harm_rank', ['feature', 'opened_at']),
} -%}

-- Each group's ranks are exactly 1 to n.
{% for mart, (rank, keys) in ranks.items() -%}
    select
        '{{ mart }}' as mart,
        model_name,
        model_version,
        dataset
    from {{ ref('feature_audit', mart) }}
    group by {{ (model_keys() + keys) | join(', ') }}
    having count(distinct {{ rank }}) != count(*) or min({{ rank }}) != 1 or max({{ rank }}) != count(*)
    {{ 'union all' if not loop.last }}
{% endfor %}
