transform:
  - {fold: [fp_caused, fp_prevented, fn_caused, fn_prevented], as: [column, errors]}
  - {calculate: "slice(datum.column, 3)", as: role}
  - {calculate: "datum.role == 'caused' ? -datum.errors : datum.errors", as: signed}
resolve: {scale: {x: shared}}
hconcat:
  - title: {text: False positives, subtitle: Decisions that would flip without the feature's contribution}
    transform: [{filter: "slice(datum.column, 0, 2) == 'fp'"}]
    width: 450
    height: &height {step: 20}
    encoding:
      y: {field: feature, type: nominal, scale: {domain: {expr: features}}}
      x: &signed {field: signed, type: quantitative, stack: null, axis: null, scale: {padding: 44, nice: false}}
    layer: &bars
      - mark: {type: bar, height: 13}
        encoding:
          color: {field: role, scale: {domain: [caused, prevented]}}
          tooltip: [{field: feature}, {field: column}, {field: errors, format: ",.0f"}]
      - mark:
          type: text
          fontSize: 11
          color: "#566270"
          align: {expr: "datum.role == 'caused' ? 'right' : 'left'"}
          dx: {expr: "datum.role == 'caused' ? -4 : 4"}
        encoding:
          text: {field: errors, format: ",.0f"}
  - title: {text: False negatives, subtitle: On the same scale}
    transform: [{filter: "slice(datum.column, 0, 2) == 'fn'"}]
    width: 450
    height: *height
    encoding:
      y: {field: feature, type: nominal, scale: {domain: {expr: features}}, axis: null}
      x: *signed
    layer: *bars
