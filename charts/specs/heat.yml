# A row per `name` and a column per period, coloured by `value`. A narrow chart shows fewer periods, always the latest.
{% import "specs/rows.yml" as rows %}
params:
{{ rows.params() }}
  - {name: reach, expr: "sizes[1] || 1"}
transform:
  - {filter: "datum.periods_ago < room / 14"}
{{ rows.wrap() }}
{{ rows.stack(["period"]) }}
  - {calculate: datum.bottom - datum.thickness + 2, as: top}
  - {calculate: abs(datum.value), as: size}
  - {extent: size, param: sizes}
layer:
  - encoding:
      x: {field: period, type: ordinal, scale: {type: band, paddingInner: 0.08, paddingOuter: 0}}
      tooltip: {field: tooltip}
    layer:
      - transform: [{filter: isValid(datum.value)}]
        mark: {type: rect, cornerRadius: 2}
        encoding:
          y: {field: top, type: quantitative, scale: null}
          y2: {field: bottom}
          fill:
            field: value
            type: quantitative
            scale: {range: diverging, domain: {expr: "[-reach, 0, reach]"}, interpolate: rgb}
            legend: {format: .2~g, direction: horizontal, values: {expr: "[-reach, 0, reach]"}}
      - transform: [{filter: datum.is_provisional && !datum.alert}]
        mark: {type: point, style: provisional, size: 24, filled: false, stroke: "#9aa5b1", strokeWidth: 1}
        encoding: {y: &row {field: middle, type: quantitative, scale: null}}
      - transform: [{filter: isValid(datum.alert)}]
        mark: {type: point, size: 36, color: "#1c2530"}
        encoding: {y: *row}
  - transform: [{filter: datum.periods_ago == 0}]
{{ rows.names() }}
