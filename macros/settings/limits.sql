{# Fixed bounds. docs/input.md states those that users can meet. #}
{% macro limits() %}
    {{ return({
        'features_per_prediction': 20000,
        'line_bytes': 8000000,
        'contribution_size': 1e12,
        'harmful_predictions_per_feature': 5,
        'checksummed_bytes': 64000000,
    }) }}
{% endmacro %}
