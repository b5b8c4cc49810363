{# What the charts with a row per `name` share. A name is never cut: it wraps, and its row grows. #}
{% macro params() %}
  - {name: letters, expr: "clamp(floor(room / 16), 16, 52)"}
  - {name: height, expr: "bottoms[1] || 24"}
{% endmacro %}

{% macro wrap() %}
  - calculate: >-
      split(trim(replace(datum.name,
      regexp('.{1,' + letters + '}$|.{4,' + (letters - 1) + '}[ _,/]|.{' + letters + '}', 'gu'), '$&\n')), '\n')
    as: lines
  - {calculate: "10 + 14 * length(datum.lines)", as: thickness}
{% endmacro %}

{% macro stack(by=[]) %}
  - {window: [{op: sum, field: thickness, as: bottom}], sort: [{field: order}], groupby: {{ by }}}
  - {calculate: datum.bottom - datum.thickness / 2, as: middle}
  - {extent: bottom, param: bottoms}
{% endmacro %}

{# The first `most` rows that have a value, in their own order or by `order`. #}
{% macro first_rows() %}
  - {filter: isValid(datum.value)}
  - {window: [{op: row_number, as: row}]}
  - {calculate: datum.order || datum.row, as: order}
  - {window: [{op: row_number, as: order}], sort: [{field: order}]}
  - {filter: datum.order <= most}
{{ wrap() }}
{{ stack() }}
{% endmacro %}

{% macro names() %}
    mark: {type: text, style: name, align: right, baseline: middle, x: -10, lineHeight: 14, dy: {expr: "7 - 7 * length(datum.lines)"}}
    encoding: {text: {field: lines}, y: {field: middle, type: quantitative, scale: null}, tooltip: {field: tooltip}}
{% endmacro %}
