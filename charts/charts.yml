# Every chart, on the page and in notebooks. `rows` is a query, and `value` its column to draw.
# `spec` is a file in specs/, which says what other `fields` it takes.
{% set unit = words.loss | capitalize ~ " saved per prediction" if measure == "loss_reduction" else "Balanced score" %}
{% set intervals = "Lines are 95% intervals, dashed where unknown." %}
{% set lines = "Left of 0 harms. " ~ intervals %}
{% set provisional = "datum.is_provisional ? 'provisional' : null" %}
{% set verdicts = "[harmful, helpful, inconclusive, idle]" %}

benefit:
  title: Benefit, worst features first
  note: "{{ unit }}. {{ lines }}"
  needs: labels
  rows: features
  spec: intervals
  value: benefit
  fields: {name: datum.feature, stderr: datum.benefit_stderr, tone: datum.verdict, order: datum.verdict_rank}
  params: {tones: {{ verdicts }}}
  tooltip: [feature, verdict, benefit, recommendation]

score:
  title: Score, lowest first
  note: "{{ terms.score.meaning }}"
  needs: labels
  rows: features
  spec: intervals
  value: score
  fields: {name: datum.feature, stderr: datum.score_stderr, tone: datum.verdict, order: datum.score_rank}
  params: {tones: {{ verdicts }}}
  tooltip: [feature, verdict, score, hits]

errors:
  title: Errors caused and prevented
  note: Decisions that would flip without the feature.
  needs: a classifier's labels and margin
  rows: features
  spec: balance
  value: errors_prevented
  fields: {name: datum.feature, harm: -datum.errors_caused, order: datum.verdict_rank}
  params: {tones: [caused, prevented], digits: ",.0f", signed: false}
  tooltip: [feature, errors_caused, errors_prevented]

unstable:
  title: Range of help
  note: "{{ terms.help.meaning }}"
  needs: an unstable feature
  rows: unstable
  spec: balance
  value: max_contrib
  fields: {name: datum.feature, harm: "min(datum.lowest_help, 0)"}
  params: {tones: [lowest help, highest help], digits: ",.3~r", signed: true}
  tooltip: [feature, kind, lowest_help, max_contrib, harm_share]

worst_segments:
  title: Each feature in its worst segment
  note: "{{ unit }}. {{ lines }}"
  needs: labels and several segments
  rows: worst_segments
  spec: intervals
  value: benefit
  fields: {name: "datum.feature + ' in ' + datum.segment", stderr: datum.benefit_stderr, tone: datum.verdict}
  params: {tones: {{ verdicts }}}
  tooltip: [feature, segment, verdict, benefit, predictions]

history:
  title: Benefit by period
  note: >-
    {{ unit }}, in as many of the latest periods as fit. Up to {{ limits.chart_rows }} features: those with incidents, the
    harmful, the largest. ● is an incident, and ○ a provisional period.
  needs: timestamps and labels
  rows: heat
  spec: heat
  value: benefit
  hides_provisional: true
  fields: {name: datum.feature, order: datum.feature_rank}
  tooltip: [feature, period, benefit, alert, is_provisional]

{% for column in words.performance_columns %}
{{ column }}:
  title: "{{ terms[column].label }}"
  note: "{{ terms[column].meaning }}"
  needs: timestamps and labels
  rows: periods
  spec: line
  value: {{ column }}
  hides_provisional: true
  fields: {state: "{{ provisional }}"}
  digits: "{{ '~%' if terms[column].kind == 'percent' else ',~r' }}"
  tooltip: [period, {{ column }}, predictions, is_provisional]
{% endfor %}

{% for column in ["label_coverage", "attribution_ndcg"] %}
{{ column }}:
  title: "{{ terms[column].label }}"
  note: "{{ terms[column].meaning }}"
  needs: timestamps in several periods
  rows: periods
  spec: line
  # Both sit near 1, where a fitted axis would make noise look like a fall.
  from_zero: true
  value: {{ column }}
  fields: {state: "{{ provisional if column == 'label_coverage' else 'null' }}"}
  digits: "~%"
  tooltip: [period, {{ column }}, is_provisional]
{% endfor %}

{% for side in ["version", "dataset"] %}
{{ side }}_changes:
  title: Change in benefit between {{ side }}s
  note: Left of 0 is worse here. {{ intervals }}
  needs: labels, and another {{ side }}
  rows: {{ side }}_changes
  spec: intervals
  value: benefit_change
  fields: {name: datum.feature, stderr: datum.benefit_change_stderr, tone: datum.change}
  params: {tones: [worse, better, within noise, not judged]}
  tooltip: [feature, sides, change, benefit_change, benefit_measure]
{% endfor %}

# The charts of one feature.

trend:
  title: Benefit by period
  note: "{{ unit }}, with its 95% interval. Below 0 harms."
  needs: timestamps and labels
  rows: trend
  spec: line
  from_zero: true
  value: benefit
  hides_provisional: true
  fields:
    stderr: datum.benefit_stderr
    state: "datum.is_provisional ? 'provisional' : datum.alert ? 'incident' : null"
  tooltip: [period, benefit, alert, is_provisional]

size:
  title: Size by period
  note: "{{ terms.contribution_size.meaning }}"
  needs: timestamps
  rows: trend
  spec: line
  from_zero: true
  value: contribution_size
  fields: {state: "datum.alert ? 'incident' : null"}
  tooltip: [period, contribution_size, alert]

values:
  title: Benefit by value
  note: "{{ unit }}. {{ lines }}"
  needs: labels and the feature's raw values, which to_log(values=True) logs
  rows: ranges
  spec: intervals
  value: benefit
  fields: {name: datum.value_label, stderr: datum.benefit_stderr, tone: datum.verdict}
  params: {tones: {{ verdicts }}, most: 100}
  tooltip: [value_label, verdict, benefit, predictions]

segments:
  title: Benefit by segment, worst first
  note: "{{ unit }}. {{ lines }}"
  needs: labels and several segments
  rows: segments
  spec: intervals
  value: benefit
  fields: {name: datum.segment, stderr: datum.benefit_stderr, tone: datum.verdict}
  params: {tones: {{ verdicts }}}
  tooltip: [segment, verdict, benefit, predictions]

{% if task == "multiclass" %}
{% set column = "loss_reduction" if measure == "loss_reduction" else "mean_help" %}
classes:
  title: "{{ terms[column].label }} by true class, worst first"
  note: "{{ lines }}"
  needs: labels
  rows: classes
  spec: intervals
  value: {{ column }}
  fields: {name: datum.true_class, stderr: datum.{{ column }}_stderr, tone: datum.effect}
  params: {tones: [harms, helps, inconclusive]}
  tooltip: [true_class, effect, {{ column }}, predictions]
{% endif %}

comparisons:
  title: Change in benefit
  note: Left of 0, the first side is worse. {{ intervals }}
  needs: labels, and another version or dataset
  rows: comparisons
  spec: intervals
  value: benefit_change
  fields: {name: datum.sides, stderr: datum.benefit_change_stderr, tone: datum.change}
  params: {tones: [worse, better, within noise, not judged]}
  tooltip: [sides, change, benefit_change, benefit_measure]
