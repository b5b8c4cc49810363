# A row per `name`: a bar to the left for `harm`, and one to the right for `value`.
{% import "specs/rows.yml" as rows %}
params:
{{ rows.params() }}
transform:
{{ rows.first_rows() }}
layer:
  - transform:
      - {fold: [harm, value], as: [side, amount]}
      - {calculate: "tones[datum.side == 'harm' ? 0 : 1]", as: tone}
      - {calculate: "format(signed ? datum.amount : abs(datum.amount), digits)", as: text}
    encoding:
      y: {field: middle, type: quantitative, scale: null}
      x: {field: amount, type: quantitative, stack: null, axis: null, scale: {padding: 44, nice: false}}
      tooltip: {field: tooltip}
    layer:
      - mark: {type: rule, strokeWidth: 13}
        encoding: {x2: {datum: 0}, color: {field: tone, scale: {domain: {expr: tones}}, legend: {symbolType: square, symbolStrokeWidth: 5, symbolSize: 25}}}
      - mark:
          type: text
          fontSize: 11
          color: "#566270"
          align: {expr: "datum.side == 'harm' ? 'right' : 'left'"}
          dx: {expr: "datum.side == 'harm' ? -4 : 4"}
        encoding: {text: {field: text}}
  -
{{ rows.names() }}
