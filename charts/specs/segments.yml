title: {text: {expr: "measure + ' by segment'"}, subtitle: "◀ marks a harmful verdict in that segment"}
width: 928
height: {step: 22}
encoding:
  y: {field: feature, type: nominal, scale: {domain: {expr: features}}}
  x:
    field: segment
    type: nominal
    axis: {labelOverlap: false, labelLimit: {expr: "bandwidth('x') - 6"}}
  tooltip:
    - {field: feature}
    - {field: segment}
    - {field: verdict}
    - {field: effect, format: .3~g}
    - {field: predictions, format: ",.0f"}
layer:
  - mark: {type: rect, stroke: white, strokeWidth: 1.5}
    encoding:
      color:
        field: effect
        type: quantitative
        scale: {range: diverging, domain: {expr: "[-reach, 0, reach]"}, interpolate: lab}
        legend: {format: .2~g}
  - transform:
      - {filter: isValid(datum.effect)}
      - {calculate: "(datum.verdict == 'harmful' ? '◀ ' : '') + format(datum.effect, reach < 0.02 ? '.4f' : '.3f')", as: text}
    mark:
      type: text
      fontSize: 11
      fontWeight: {expr: "datum.verdict == 'harmful' ? 700 : 400"}
      color: {expr: "abs(datum.effect) > 0.72 * reach ? 'white' : '#1c2530'"}
    encoding:
      text: {field: text}
