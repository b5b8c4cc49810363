{#
    Tree models give many predictions the very same contribution. Adding this, which is under 5e-8,
    picks among them by id alone, whatever the row order or the engine.
#}
{% macro tie_breaker(reference) %}{{ md5_prefix(reference) }} * 1e-17{% endmacro %}
