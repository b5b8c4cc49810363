{# The labels that are kept apart from the log, with their `roles`. #}
{% macro open_labels() %}
    {% set path = setting('labels_path') %}
    {% if setting('labels_relation') is not none %}
        {% set source = open_relation('labels_') %}
    {% elif path is not none and is_building() %}
        {% set files = query_column(select_files(path) ~ ' order by 1') %}
        {% if not files %}
            {% do refuse('no file with content matches feature_audit_labels_path (' ~ path ~ '). Correct the path.') %}
        {% endif %}
        {% set source = open_files(files, path, is_labels=true) %}
    {% else %}
        {% set source = open_nothing() %}
    {% endif %}

    {% set found = find_roles(source, ['prediction_id', 'label', 'labeled_at']) %}
    {% set required = ['prediction_id', 'label'] + (['labeled_at'] if setting('columns').get('labeled_at') else []) %}
    {% for role in required if source.columns and role not in found %}
        {% do refuse(
            source.name ~ ' has no ' ~ role ~ ' column. Name it in feature_audit_columns. Its columns are: '
            ~ source.columns | map(attribute='name') | join(', ') | truncate(500) ~ '.'
        ) %}
    {% endfor %}
    {% if source.files %}
        {% for file in query_column(
            'select ' ~ source.file ~ ' from ' ~ source.relation ~ ' group by 1 having count(' ~ found.prediction_id.sql ~ ') = 0'
        ) %}
            {% do refuse(file ~ ' has rows, but no prediction_id. Check that its header names its columns.') %}
        {% endfor %}
    {% endif %}
    {{ return(dict(source, roles=found)) }}
{% endmacro %}
