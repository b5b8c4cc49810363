# What the page calls each column, and what it means. Headings, definitions and tooltips all take their words from here.
# `kind` says how a value is written. An `estimate` has its standard error in <column>_stderr.
{% set regression = task == "regression" %}
feature: {label: Feature, kind: feature}
period: {label: Period, kind: period}
segment: {label: Segment, kind: name}
value_label: {label: Value, kind: name, meaning: "A range of the feature's raw values, or one of its categories."}
true_class: {label: True class, kind: name}
prediction_id: {label: Prediction, kind: id}
predictions: {label: Labelled predictions, kind: whole}

benefit:
  label: Benefit
  kind: estimate
  meaning: >-
    {{ words.benefits.get(measure, "") }}
    {% if measure == "balanced_score" and task == "binary" %}
    That is the mean push toward the true class, with each class counting alike.
    {% endif %}
    {% if measure == "loss_reduction" or task == "binary" %}
    Negative means harm, and ± gives the 95% interval.
    {% endif %}
verdict:
  label: Verdict
  kind: tone
  meaning: >-
    Helpful or harmful where the benefit is beyond noise, given how many features there are. Idle where it hardly
    contributes.
recommendation:
  label: Advice
  kind: tone
  meaning: >-
    Drop where the labels show nothing that the feature adds to the others. A harmful feature can be one to keep
    and repair. Undecided where labels are too few.
help:
  label: Help
  kind: figure
  meaning: >-
    {{ "The absolute error that a contribution saves." if regression else "How far a contribution moves a prediction toward its true class." }}
    Negative means harm.
score:
  label: Score
  kind: estimate
  meaning: >-
    {{ "" if regression else "The mean push toward the true class, leaving out small contributions." }}
    {{ words.score_note }}
hits: {label: Hits, kind: whole, meaning: "The contributions large enough to count in the score."}
importance: {label: Importance, kind: figure, meaning: "The mean absolute contribution to labelled predictions."}
contribution_size: {label: Size, kind: figure, meaning: "The mean absolute contribution, with labels or without."}
harm_share: {label: Harm share, kind: percent, meaning: "How much of its contributions goes the wrong way. Over 50%, it mostly harms."}
errors_caused: {label: Errors caused, kind: whole, meaning: "Wrong predictions that would be right without the feature."}
errors_prevented: {label: Errors prevented, kind: whole, meaning: "Right predictions that would be wrong without the feature."}
fp_caused: {label: FP caused, kind: whole, meaning: "False positives that would be right without the feature."}
fn_caused: {label: FN caused, kind: whole, meaning: "False negatives that would be right without the feature."}
fp_prevented: {label: FP prevented, kind: whole, meaning: "Right predictions that would be false positives without the feature."}
fn_prevented: {label: FN prevented, kind: whole, meaning: "Right predictions that would be false negatives without the feature."}
over_score: {label: When over, kind: figure, meaning: "The score on predictions above the label."}
under_score: {label: When under, kind: figure, meaning: "The score on predictions at or below the label."}
outcome:
  label: Outcome
  kind: {{ "name" if task == "multiclass" else "word" }}
  meaning: >-
    {{ {
      "binary": "TP and TN are true positives and negatives. FP and FN are false ones.",
      "multiclass": "The true class, and what it was predicted as.",
      "regression": "Whether the prediction is over or under the label.",
    }[task] }}
{% for metric in metrics %}
custom_{{ metric }}: {label: "{{ metric }}", kind: figure, meaning: "A metric of your own, from the macro feature_metrics."}
{% endfor %}

effect: {label: On this class, kind: tone, meaning: "Helps or harms beyond noise. A sound feature may harm one class to help another."}
loss_reduction: {label: Loss saved, kind: estimate, meaning: "The {{ words.loss }} that the feature saves on a prediction of this class."}
mean_help: {label: Mean help, kind: estimate, meaning: "How far the feature moves a prediction toward this class, where it is the true one."}

kind: {label: Kind, kind: word, meaning: "Strong on some predictions, and on others harmful or idle."}
lowest_help: {label: Lowest help, kind: figure, meaning: "What the feature did for the prediction that it served worst. Negative means harm."}
max_contrib: {label: Highest help, kind: figure, meaning: "What it did for the prediction that it served best."}
contrib_std: {label: Deviation, kind: figure, meaning: "The standard deviation of its help. It grows with importance."}

opened_at: {label: Opened, kind: period}
closed_at: {label: Closed, kind: period}
status:
  label: Status
  kind: tone
  meaning: >-
    Open where labels show harm, or the feature has only just moved. Awaiting labels where they have yet to tell.
    Closed where it was repaired, or harmless.
message: {label: What happened, kind: sentence}
alert: {label: Incident, kind: word}

sides: {label: Comparison, kind: name}
change: {label: Change, kind: tone, meaning: "Worse or better where the benefit changed beyond noise. Not judged where labels are too few."}
benefit_change: {label: Change in benefit, kind: estimate, meaning: "The first side's benefit less the second's, ± the 95% interval."}
benefit_measure: {label: Measured in, kind: word, meaning: "Loss reduction, or the balanced score unless both sides have a margin."}
regressed_in: {label: Worse since, kind: name, meaning: "The version in which it got worse, until half of that is won back."}

precision: {label: Precision, kind: percent, meaning: "The share of positive predictions that are right."}
recall: {label: Recall, kind: percent, meaning: "The share of actual positives that are found."}
accuracy: {label: Accuracy, kind: percent, meaning: "The share of predictions that are right."}
mean_loss: {label: "{{ words.loss | capitalize }}", kind: figure, meaning: "The mean over labelled predictions. Lower is better."}
mean_absolute_error: {label: Mean absolute error, kind: figure, meaning: "How far a prediction is from its label. Lower is better."}
bias: {label: Bias, kind: figure, meaning: "The mean of the prediction less the label."}
label_coverage: {label: Label coverage, kind: percent, meaning: "The share of predictions that have a label."}
attribution_ndcg: {label: Ranking stability, kind: percent, meaning: "How well the features' order by size agrees with earlier periods (NDCG)."}
is_provisional: {label: Provisional, kind: flag, meaning: "Too many labels are missing."}

rows_read: {label: Rows read, kind: whole}
rows_labelled: {label: Labelled, kind: whole, meaning: "Rows that were scored."}
rows_pending: {label: Pending, kind: whole, meaning: "Rows without a label yet."}
rows_rejected: {label: Rejected, kind: whole, meaning: "Bad rows, left out."}
rows_duplicated: {label: Repeated, kind: whole, meaning: "Rows delivered again, left out."}
rows_zero_weight: {label: Of weight 0, kind: whole, meaning: "Rows left out."}
rows_without_margin: {label: Without a margin, kind: whole, meaning: "Rows that count in no loss and no error count."}
rows_late: {label: Too late, kind: whole, meaning: "Rows or labels that came after their day froze, left out."}
rows_expired: {label: Expired, kind: whole, meaning: "Rows that have left the log and the history."}
values_used: {label: Contributions, kind: whole, meaning: "The values in labelled and pending rows."}
values_not_finite: {label: Not finite, kind: whole, meaning: "NaN and infinite values, left out."}
bias_terms: {label: Base value, kind: name, meaning: "What was read as the model's base value, and not as a feature."}
