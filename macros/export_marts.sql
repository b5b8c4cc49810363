{# For `feature-audit --target`: writes each of these marts into a local folder as JSON, and the kinds of their columns. #}
{% macro export_marts(marts, folder) %}
    {% set kinds = {} %}
    {% for mart in marts %}
        {% set relation = ref('feature_audit', mart) %}
        {% do feature_audit.refuse('there is no table ' ~ relation ~ '. Build the audit on this target first.') if not load_relation(relation) %}
        {% do kinds.update({mart: {}}) %}
        {% for column in feature_audit.describe_columns(relation) %}
            {% do kinds[mart].update({column.name: feature_audit.type_kind(column.type)}) %}
        {% endfor %}
        {% do run_query('select * from ' ~ relation).rename(kinds[mart] | list).to_json(folder ~ '/' ~ mart ~ '.json', newline=true) %}
    {% endfor %}
    {% do print('feature_audit columns: ' ~ tojson(kinds)) %}
{% endmacro %}
