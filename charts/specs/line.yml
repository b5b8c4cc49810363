# `value` over the periods. Optional: a band of 1.96 `stderr` to each side, and a `state` that shades its periods.
# The chart may set `digits`, the axis's format, and `from_zero`.
{% set axis = {"format": chart.digits | default(",~r"), "grid": true, "title": none} | tojson %}
height: 170
transform:
  - {calculate: "isValid(datum.value) && isValid(datum.stderr) ? datum.value - 1.96 * datum.stderr : datum.value", as: low}
  - {calculate: "isValid(datum.value) && isValid(datum.stderr) ? datum.value + 1.96 * datum.stderr : datum.value", as: high}
layer:
  - transform: [{filter: isValid(datum.state)}]
    mark: {type: rect, style: state, fill: {expr: "datum.state == 'provisional' ? '#8b949e38' : '#d55e0030'"}}
    encoding: {x: &period {field: period, type: ordinal, scale: {type: band, padding: 0}}}
  # Each state is named once, at its latest period.
  - transform:
      - {filter: isValid(datum.state)}
      - {window: [{op: row_number, as: recency}], groupby: [state], sort: [{field: period, order: descending}]}
      - {filter: datum.recency == 1}
      - {window: [{op: row_number, as: line}], sort: [{field: state, order: descending}]}
    mark:
      type: text
      align: right
      fontSize: 11
      y: {expr: 5 - 13 * datum.line}
      color: {expr: "datum.state == 'provisional' ? '#566270' : '#c8500a'"}
    encoding: {x: {<<: *period, bandPosition: 1}, text: {field: state}}
  {% if chart.from_zero is defined %}
  - data: {values: [{}]}
    mark: rule
    encoding: {y: {datum: 0, type: quantitative, axis: {{ axis }}}}
  {% endif %}
  - mark: {type: area, color: "#7b8794", opacity: 0.22}
    encoding: {x: *period, y: {field: low, type: quantitative}, y2: {field: high}}
  - mark: {type: line, color: "#1c2530", strokeWidth: 1.5, strokeJoin: round}
    encoding:
      x: *period
      y: &value {field: value, type: quantitative, scale: {zero: false}, axis: {{ axis }}}
  - mark:
      type: point
      color: {expr: "datum.alert ? '#c8500a' : '#1c2530'"}
      size: {expr: "datum.alert ? 60 : bandwidth('x') > 6 ? 18 : 3"}
    encoding: {x: *period, y: *value}
  # The whole height of a period shows its tooltip.
  - mark: {type: rect, style: target, fill: transparent}
    encoding: {x: *period, tooltip: {field: tooltip}}
