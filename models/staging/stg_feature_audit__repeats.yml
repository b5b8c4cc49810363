models:
  - name: stg_feature_audit__repeats
    description: >
      The predictions that the log holds more than once, and one row without an id for each period that was checked.
    columns:
      - name: model_name
        description: The model.
      - name: model_version
        description: The model's version.
      - name: dataset
        description: The set of predictions, such as a test set or production.
      - name: period_start
        description: The start of the period, in UTC. NULL for predictions without a timestamp.
      - name: prediction_id
        description: The prediction's id, as text.
      - name: identity_hash
        description: A hash of model, version, dataset, period and id.
      - name: latest_loaded_at
        description: The loaded_at of the copies that count.
      - name: has_differing_times
        description: Whether those copies differ in predicted_at.
      - name: repeated_id_count
        description: How many ids the check found, which shows whether all of it was written.
      - name: check_id
        description: Identifies one check of one period.
