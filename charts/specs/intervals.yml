# A row per `name`: a point at `value`, shaped and coloured by `tone`, on a line of 1.96 `stderr` to each side.
{% import "specs/rows.yml" as rows %}
params:
{{ rows.params() }}
transform:
{{ rows.first_rows() }}
  - {calculate: datum.value - 1.96 * datum.stderr, as: low}
  - {calculate: datum.value + 1.96 * datum.stderr, as: high}
layer:
  # Without an error, a bare point would look like the surest of all. Its line is dashed from end to end.
  - mark:
      type: rule
      stroke: {expr: "isValid(datum.stderr) ? '#e6e9ed' : '#9aa5b1'"}
      strokeDash: {expr: "isValid(datum.stderr) ? [1, 0] : [3, 4]"}
    encoding: {y: &row {field: middle, type: quantitative, scale: null}}
  - data: {values: [{}]}
    mark: rule
    encoding: {x: {datum: 0, type: quantitative}}
  - mark: {type: rule, strokeWidth: 2, stroke: "#9aa5b1"}
    encoding: {y: *row, x: {field: low, type: quantitative, scale: {padding: 8, nice: false}}, x2: {field: high}}
  - mark: point
    encoding:
      y: *row
      x: {field: value, type: quantitative, title: null}
      color: &tone {field: tone, scale: {domain: {expr: tones}}, legend: {columns: {expr: "room < 520 ? 2 : 4"}}}
      shape: *tone
      tooltip: {field: tooltip}
  -
{{ rows.names() }}
