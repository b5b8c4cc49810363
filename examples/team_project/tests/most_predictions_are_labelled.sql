{{ dbt_utils.test_accepted_range(ref('feature_audit', 'model_performance'), 'label_coverage', min_value=0.9) }}
