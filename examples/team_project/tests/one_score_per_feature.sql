-- Only a package may describe its own models in YAML, so generic tests on them are called like this.
{{ dbt_utils.test_unique_combination_of_columns(
    ref('feature_audit', 'feature_scores'), ['model_name', 'model_version', 'dataset', 'feature']
) }}
