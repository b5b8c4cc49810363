title: {text: {expr: "'Change in ' + lower(measure)"}, subtitle: Left of 0 is worse here}
transform: [{calculate: 1.96 * datum.effect_stderr, as: error}]
width: 928
height: {step: 22}
layer:
  - data: {values: [{}]}
    mark: {type: rule, style: zero}
    encoding: {x: {datum: 0, type: quantitative}}
  - transform: [{filter: isValid(datum.effect_stderr)}]
    mark: {type: errorbar, thickness: 2, color: "#9aa5b1", tooltip: false}
    encoding:
      y: &feature {field: feature, type: nominal, scale: {domain: {expr: features}}, axis: {grid: true, title: null}}
      x: {field: effect, type: quantitative}
      xError: {field: error}
  - mark: point
    encoding:
      y: *feature
      x: {field: effect, type: quantitative, title: null}
      color: &change {field: change, scale: {domain: [worse, better, within noise]}}
      shape: *change
      tooltip: [{field: feature}, {field: change}, {field: effect, format: .3~g}]
