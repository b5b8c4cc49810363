# No bar is stacked: Vega's stack transform fails on a feature named `constructor`.
hconcat:
  - title: {text: Range of help, subtitle: From its worst prediction to its best}
    width: 450
    height: &height {step: 20}
    encoding:
      y: {field: feature, type: nominal, scale: {domain: {expr: features}}}
      tooltip: &tooltip
        - {field: feature}
        - {field: kind}
        - {field: lowest_help, format: .3~g}
        - {field: max_contrib, format: .3~g}
        - {field: contrib_std, format: .3~g}
        - {field: harm_share, format: .0%}
    layer:
      - transform: [{calculate: "min(datum.lowest_help, 0)", as: harm}]
        mark: {type: bar, height: 7, color: "#c8500a"}
        encoding: {x: {field: harm, type: quantitative, stack: null, title: null}}
      - mark: {type: bar, height: 7, color: "#0072b2"}
        encoding: {x: {field: max_contrib, type: quantitative, stack: null}}
  - title: {text: Standard deviation, subtitle: Grows with importance}
    width: 211
    height: *height
    mark: &bar {type: bar, height: 13, color: "#7b8794"}
    encoding:
      y: &unlabelled {field: feature, type: nominal, scale: {domain: {expr: features}}, axis: null}
      x: {field: contrib_std, type: quantitative, stack: null}
      tooltip: *tooltip
  - title: {text: Harm share, subtitle: Above 50% it mostly harms}
    width: 211
    height: *height
    layer:
      - mark: *bar
        encoding:
          y: *unlabelled
          x: {field: harm_share, type: quantitative, stack: null, scale: {domain: [0, 1]}, axis: {format: .0%, values: [0, 0.5, 1]}}
          tooltip: *tooltip
      - data: {values: [{}]}
        mark: {type: rule, style: zero}
        encoding: {x: {datum: 0.5, type: quantitative}}
