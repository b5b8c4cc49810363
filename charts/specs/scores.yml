transform:
  - {calculate: 1.96 * datum.effect_stderr, as: effect_error}
  - {calculate: 1.96 * datum.score_stderr, as: score_error}
hconcat:
  - title: {text: {expr: measure}, subtitle: "Left of 0 harms. The verdict rests on this"}
    width: 450
    height: &height {step: 24}
    layer:
      - &zero
        data: {values: [{}]}
        mark: {type: rule, style: zero}
        encoding: {x: {datum: 0, type: quantitative}}
      - transform: [{filter: isValid(datum.effect_stderr)}]
        mark: &interval {type: errorbar, thickness: 2, color: "#9aa5b1", tooltip: false}
        encoding:
          y: &feature {field: feature, type: nominal, scale: {domain: {expr: features}}, axis: {grid: true, title: null}}
          x: {field: effect, type: quantitative}
          xError: {field: effect_error}
      - mark: point
        encoding:
          y: *feature
          x: {field: effect, type: quantitative, title: null}
          color: &verdict {field: verdict, scale: {domain: [harmful, helpful, inconclusive, idle]}}
          shape: *verdict
          tooltip: &tooltip
            - {field: feature}
            - {field: verdict}
            - {field: effect, format: .3~g}
            - {field: score, format: .3~g}
            - {field: hits, format: ",.0f"}
            - {field: importance, format: .3~g}
  - title: {text: "Score, the article's ranking", subtitle: Mean help over the contributions that reach the cutoff}
    width: 450
    height: *height
    layer:
      - *zero
      - transform: [{filter: isValid(datum.score_stderr)}]
        mark: *interval
        encoding:
          y: &unlabelled {field: feature, type: nominal, scale: {domain: {expr: features}}, axis: {grid: true, labels: false, title: null}}
          x: {field: score, type: quantitative}
          xError: {field: score_error}
      - mark: point
        encoding:
          y: *unlabelled
          x: {field: score, type: quantitative, title: null}
          color: *verdict
          shape: *verdict
          tooltip: *tooltip
