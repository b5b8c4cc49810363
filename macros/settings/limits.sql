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
        'predictions_per_value': 10,
        'pool_rows': 10000,
        'first_chunk_rows': 250000,
        'chunk_contributions': 300000000,
        'chunk_gathered_contributions': 12000000,
        'chunk_stored_rows': 120000,
        'checksummed_bytes': 64000000,
    }) }}
{% endmacro %}
