{# Fixed bounds. docs/input.md states those that users can meet. #}
{% macro limits() %}
    {{ return({
        'features_per_prediction': 20000,
        'classes': 100,
        'line_bytes': 8000000,
        'contribution_size': 1e12,
        'harmful_predictions_per_feature': 5,
        'category_length': 100,
        'categories_per_feature': 50,
        'predictions_per_category': 10,
        'pooled_batch_rows': 2000,
        'gridded_batch_rows': 10000,
        'checksummed_bytes': 64000000,
    }) }}
{% endmacro %}
