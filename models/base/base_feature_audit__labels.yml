models:
  - name: base_feature_audit__labels
    description: The labels that are kept apart from the log. One row per id and slice, with its latest label.
    columns:
      - name: prediction_id
        description: The prediction's id, as text.
      - name: slice_start
        description: The slice of the labelled prediction, where the labels give its predicted_at.
      - name: label
        description: The latest label, in lower case, with true as 1.
      - name: has_both_labels
        description: Whether the labels have given it both classes.
      - name: problem
        description: Why the id's label cannot be used, or NULL.
