models:
  - name: unjudged_gates
    description: >
      Where a gate finds nothing only for want of data. One row per model, version and gate, and for `alert` per
      dataset.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: >
          The dataset whose latest period could not be judged. NULL where the row is about the whole version.
      - name: gate
        description: >
          `alert`, `harmful` or `regression`.
      - name: message
        description: What is missing.
