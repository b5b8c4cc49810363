# Vega-Lite's config for every chart. Vermilion and blue are from Okabe and Ito's colour-blind-safe set.
font: system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif
background: null
padding: 4
view: {stroke: null}
concat: {spacing: 28}
range:
  category: ["#c8500a", "#0072b2", "#7b8794", "#b8c0c9"]
  symbol: [triangle-left, triangle-right, circle, square]
  diverging: ["#c8500a", "#f0ad78", "#f5f5f3", "#8fc1e0", "#0072b2"]
title: {anchor: start, frame: group, fontSize: 13, fontWeight: 600, color: "#1c2530", subtitleColor: "#566270", subtitleFontSize: 12, offset: 8}
axis: {title: null, domain: false, ticks: false, labelColor: "#566270", labelFontSize: 11, labelPadding: 6, gridColor: "#e9ecef"}
axisQuantitative: {tickCount: 4}
axisYQuantitative: {minExtent: 44}
axisYDiscrete:
  labelColor: "#1c2530"
  labelFontSize: 12
  labelLimit: 220
  # Long names tend to differ at their ends.
  labelExpr: truncate(datum.label, 28, 'center')
axisXDiscrete: {labelAngle: 0, labelOverlap: parity, labelSeparation: 16}
legend: {title: null, orient: bottom, offset: 10, labelColor: "#566270", labelFontSize: 12, gradientLength: 220, gradientThickness: 10}
point: {filled: true, size: 110, opacity: 1}
style:
  zero: {stroke: "#566270", strokeWidth: 1}
