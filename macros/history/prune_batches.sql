{# Deletes the batches of `relation` that `kept` does not list. #}
{% macro prune_batches(relation, kept) %}
    {% if relation is not none %}
        {% set batch_ids = query_column(
            'select distinct batch_id from ' ~ relation
            ~ (' where batch_id not in (select batch_id from ' ~ kept ~ ')' if kept else '')
        ) %}
        {% for some_ids in batch_ids | batch(1000) %}
            {% do run_query(delete_batches(relation, some_ids)) %}
        {% endfor %}
    {% endif %}
{% endmacro %}


{# What a refused or killed run appended was never accepted, and may be incomplete. #}
{% macro prune_unaccepted_statistics() %}
    {% do prune_batches(
        stored_table('int_feature_audit__statistics'), stored_table('int_feature_audit__accepted_batches')
    ) %}
{% endmacro %}


{# In this order, so that an accepted batch always has its statistics. #}
{% macro prune_superseded_batches() %}
    {% set plan = ref('stg_feature_audit__batches') %}
    {% do prune_batches(this, plan) %}
    {% do prune_batches(stored_table('int_feature_audit__statistics'), plan) %}
{% endmacro %}
