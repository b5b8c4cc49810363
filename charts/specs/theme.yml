# Vega-Lite's config for every chart. Vermilion and blue are from Okabe and Ito's colour-blind-safe set.
# These are the colours of a picture on white. page.css swaps them in the dark.
font: system-ui, -apple-system, "Segoe UI", Roboto, "Helvetica Neue", Arial, sans-serif
padding: 4
autosize: {type: fit-x, contains: padding}
view: {stroke: null}
aria: false
range:
  category: ["#c8500a", "#0072b2", "#7b8794", "#a9b2bc"]
  symbol: [triangle-left, triangle-right, circle, square]
  diverging: ["#d55e00", "#d55e0066", "#8b949e14", "#1f86c966", "#1f86c9"]
title: {anchor: start, fontSize: 14, color: "#1c2530", subtitleColor: "#566270", subtitleFontSize: 11, subtitlePadding: 6, offset: 14}
axis: {title: null, domain: false, ticks: false, labelColor: "#566270", labelFontSize: 11, labelPadding: 6, gridColor: "#e6e9ed"}
axisQuantitative: {tickCount: 4, labelOverlap: greedy, labelSeparation: 8}
axisXDiscrete:
  labelAngle: 0
  # As many periods as fit are named, counting back from the latest.
  labelExpr: >-
    (length(domain('x')) - 1 - indexof(domain('x'), datum.value))
    % ceil(length(domain('x')) / max(1, floor(width / (10 * length(datum.value))))) ? '' : datum.value
legend: {title: null, orient: bottom, offset: 8, labelColor: "#566270", labelFontSize: 11, symbolSize: 70, gradientLength: 150, gradientThickness: 8}
point: {filled: true, size: 110, opacity: 1}
text: {color: "#1c2530", fontSize: 12}
rule: {color: "#566270"}
