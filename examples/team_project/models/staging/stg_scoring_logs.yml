models:
  - name: stg_scoring_logs
    description: One row per model version and prediction, with a `shap_` column per feature.
    data_tests:
      - dbt_utils.unique_combination_of_columns:
          arguments:
            combination_of_columns: [model_version, prediction_id]
