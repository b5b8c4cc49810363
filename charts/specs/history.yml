title: {text: {expr: "measure + ' by period'"}, subtitle: "● marks an alert. A blank cell has no labelled value"}
width: 928
height: {step: 22}
encoding:
  y: {field: feature, type: nominal, scale: {domain: {expr: features}}}
  x: {field: period, type: ordinal, scale: {domain: {expr: periods}}}
  tooltip:
    - {field: feature}
    - {field: period}
    - {field: effect, format: .3~g}
    - {field: alert}
layer:
  - transform: [{filter: isValid(datum.effect)}]
    mark: {type: rect, stroke: white, strokeWidth: {expr: "length(periods) > 40 ? 0.5 : 1.5"}, cursor: pointer}
    encoding:
      color:
        field: effect
        type: quantitative
        scale: {range: diverging, domain: {expr: "[-reach, 0, reach]"}, interpolate: lab}
        legend: {format: .2~g}
  - transform: [{filter: isValid(datum.alert)}]
    mark: {type: point, size: 45, color: "#1c2530", stroke: white, strokeWidth: 0.75}
