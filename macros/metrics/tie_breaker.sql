{#
    Tree models give many predictions the very same contribution. Adding this, which is under 5e-8,
    picks among them by id alone, whatever the row order or the engine.
#}
{% macro tie_breaker(id) %}{{ md5_prefix(id) }} * 1e-17{% endmacro %}
