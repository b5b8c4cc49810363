models:
  - name: input_audit
    description: What became of every row and value of the log. One row per model, version and dataset.
    columns:
      - name: model_name
        description: '{{ doc("feature_audit_model_name") }}'
      - name: model_version
        description: '{{ doc("feature_audit_model_version") }}'
      - name: dataset
        description: '{{ doc("feature_audit_dataset") }}'
      - name: task
        description: The feature_audit_task that the log was read as.
      - name: custom_metrics
        description: The columns that feature_metrics adds to the score tables, with commas between them. NULL without any.
      - name: rows_read
        description: Rows read, not counting blank ones. For long input, predictions gathered from the rows.
      - name: rows_labelled
        description: Rows that were scored.
      - name: rows_pending
        description: Rows without a label yet.
      - name: rows_duplicated
        description: Repeated or superseded deliveries, left out.
      - name: rows_zero_weight
        description: Rows of weight 0, left out.
      - name: rows_rejected
        description: Bad rows, left out under feature_audit_max_bad_row_share.
      - name: rows_without_margin
        description: >
          Scored rows with neither a probability nor a base value. They do not count in loss_reduction or the errors
          caused and prevented.
      - name: values_used
        description: Contributions in labelled and pending rows, after grouping.
      - name: values_not_finite
        description: NaN and infinite values, left out.
      - name: values_bias
        description: Bias terms, read as the base value and not as features.
      - name: bias_terms
        description: The keys and columns that were read as the base value.
      - name: rejected_examples
        description: Up to 20 of the rejected rows, one per line, each with its file, id and cause.
      - name: days_frozen
        description: Days whose statistics stay, whatever happens to their logs.
      - name: days_changed_after_freezing
        description: Frozen days whose log is still there, and has other rows or labels than were counted.
      - name: rows_late
        description: At least this many rows or labels came after their day froze. They are not counted.
      - name: days_expired
        description: Days that lost some or all of their rows while they were not frozen.
      - name: rows_expired
        description: Those rows. They have left the history.
