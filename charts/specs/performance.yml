hconcat:
  - title: {text: The model's precision and recall}
    transform: [{fold: [precision, recall], as: [metric, value]}]
    width: 480
    height: 130
    mark: &line {type: line, strokeWidth: 1.5, point: {size: 16}}
    encoding: &lines
      x: {field: period, type: ordinal, scale: {domain: {expr: periods}}}
      y: {field: value, type: quantitative, scale: {zero: false}, axis: {format: "~%"}}
      color: {field: metric, scale: {range: ["#1c2530", "#0072b2"]}, legend: {symbolType: stroke, symbolSize: 400}}
      strokeDash: {field: metric, scale: {range: [[1, 0], [4, 3]]}}
      tooltip: [{field: period}, {field: metric}, {field: value, format: .1%}]
  - title: {text: Label coverage and attribution NDCG}
    transform:
      - {fold: [label_coverage, attribution_ndcg], as: [column, value]}
      - {calculate: "datum.column == 'label_coverage' ? 'label coverage' : 'attribution NDCG'", as: metric}
    width: 480
    height: 130
    mark: *line
    encoding:
      <<: *lines
      # Both sit near 1, where a fitted axis would make noise look like a fall.
      y: {field: value, type: quantitative, scale: {domain: [0, 1]}, axis: {format: "~%"}}
resolve: {scale: {color: independent, strokeDash: independent}}
