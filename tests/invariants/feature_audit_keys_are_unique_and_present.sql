{%- set further_keys = {
    'feature_selection': ['feature'],
    'feature_scores': ['feature'],
    'unstable_features': ['feature'],
    'feature_score_history': ['period_start', 'feature'],
    'feature_segment_scores': ['segment', 'feature'],
    'feature_class_scores': ['true_class', 'feature'],
    'feature_value_scores': ['feature', 'value_label'],
    'feature_incidents': ['opened_at', 'feature'],
    'feature_alerts': ['period_start', 'feature'],
    'feature_comparisons': ['comparison', 'feature'],
    'harmful_predictions': ['feature', 'period_start', 'prediction_id'],
    'incident_predictions': ['feature', 'period_start', 'prediction_id'],
    'model_performance': ['period_start'],
    'input_audit': [],
} -%}

-- Only period_start may be NULL, in a log without timestamps.
{% for mart, keys in further_keys.items() -%}
    select
        '{{ mart }}' as mart,
        model_name,
        model_version,
        dataset
    from {{ ref('feature_audit', mart) }}
    group by {{ (model_keys() + keys) | join(', ') }}
    having count(*) > 1 or {{ (model_keys() + keys) | reject('==', 'period_start') | join(' is null or ') }} is null
    {{ 'union all' if not loop.last }}
{% endfor %}
