{#
    Tree models give many predictions the very same contribution. Adding this, which is under 5e-8,
    picks among them by id alone, whatever the row order or the engine.
#}
{% macro tie_breaker(id) %}{{ md5_prefix(id) }} * 1e-17{% endmacro %}


{# Whether a prediction is among that share of them, as picked by their ids. Those without an id all are. #}
{% macro is_drawn(id, share) -%}
    ({{ id }} is null or {{ md5_prefix(id) }} <= {{ share }} * {{ number_literal(2 ** 32) }})
{%- endmacro %}
