{#
    Sets a materialization that the history relies on. A root project's `models:` config would override it without a
    word, so that is refused before anything is replaced. An incremental model only appends, by whole values of `key`.
#}
{% macro materialized_as(materialization, key=none, full_refresh=none) %}
    {% do config(materialized=materialization) %}
    {% set needed = {'materialized': [materialization]} %}
    {% if key %}
        {% do config(
            incremental_strategy='append', on_schema_change='append_new_columns', full_refresh=full_refresh, **batch_storage(key)
        ) %}
        {% do needed.update({'incremental_strategy': ['append', 'merge', 'delete+insert'], 'unique_key': [none]}) %}
        {% do needed.update({'full_refresh': [false]}) if full_refresh is false %}
    {% endif %}
    {% for name, allowed in needed.items() if is_running() and model.resource_type == 'model' and config.get(name) not in allowed %}
        {% do refuse(
            'your project sets +' ~ name ~ ': ' ~ config.get(name) ~ ' for ' ~ model.name ~ ', which could lose history. '
            ~ 'In your dbt_project.yml, move that setting under the name of your own project, as in '
            ~ 'models: {' ~ project_name ~ ': {+' ~ name ~ ': ' ~ config.get(name) ~ '}}.'
        ) %}
    {% endfor %}
{% endmacro %}
