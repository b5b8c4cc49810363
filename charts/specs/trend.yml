transform:
  - {filter: datum.feature === chosen}
  - {calculate: "isValid(datum.effect_stderr) ? datum.effect - 1.96 * datum.effect_stderr : null", as: low}
  - {calculate: "isValid(datum.effect_stderr) ? datum.effect + 1.96 * datum.effect_stderr : null", as: high}
hconcat:
  - title: {text: {expr: measure}, subtitle: With its 95% interval. Large dots are alerts}
    width: 480
    height: 150
    layer:
      - data: {values: [{}]}
        mark: {type: rule, style: zero}
        encoding: {y: {datum: 0, type: quantitative}}
      - mark: {type: area, color: "#7b8794", opacity: 0.2}
        encoding:
          x: &period {field: period, type: ordinal, scale: {domain: {expr: periods}}}
          y: {field: low, type: quantitative, title: null}
          y2: {field: high}
      - mark: &line {type: line, color: "#1c2530", strokeWidth: 1.5}
        encoding: {x: *period, y: {field: effect, type: quantitative}}
      - mark: point
        encoding: &dots
          x: *period
          y: {field: effect, type: quantitative}
          color: {condition: {test: isValid(datum.alert), value: "#c8500a"}, value: "#1c2530"}
          size: {condition: {test: isValid(datum.alert), value: 90}, value: 16}
          tooltip:
            - {field: feature}
            - {field: period}
            - {field: effect, format: .3~g}
            - {field: importance, format: .3~g}
            - {field: alert}
  - title: {text: Importance, subtitle: Mean absolute contribution}
    width: 480
    height: 150
    layer:
      - mark: *line
        encoding: {x: *period, y: {field: importance, type: quantitative}}
      - mark: point
        encoding: {<<: *dots, y: {field: importance, type: quantitative}}
