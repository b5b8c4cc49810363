{# Works out how to read the log: which column plays which role, and the contributions' shape. #}
{% macro log_layout(relation, labels) %}
    {% set source = describe_source(relation, 'log') %}
    {% set found = find_roles(source, roles() | reject('==', 'labeled_at')) %}
    {% set layout = {'source': source, 'roles': found, 'bias_columns': find_bias_columns(source, found)} %}
    {% if 'type' in found and 'type' not in setting('columns') and ('label' in found or has_labels_apart()) %}
        {% do found.pop('type') if holds_other_types(source, found.type) %}
    {% endif %}

    {% if not source.columns %}
        {{ return(dict(layout, shape='nothing')) }}
    {% elif task().explains_each_class and 'explained_class' not in found %}
        {% do refuse_other_task(layout) %}
        {% do layout.update(class_layout(layout)) %}
    {% elif wide_features() is not none %}
        {% do layout.update(wide_layout(layout)) %}
    {% elif 'contribution_map' in found %}
        {% do layout.update(nested_layout(source, found.contribution_map)) %}
    {% elif 'feature' in found and 'contribution' in found %}
        {% set names = as_nested(source, found.feature) %}
        {% do layout.update({'shape': 'long'} if names.kind != 'list' else {
            'shape': 'lists', 'lists': [names, as_nested(source, dict(found.contribution, is_list=true))],
        }) %}
    {% endif %}

    {# A column named like a feature holds that feature's raw values. In a map, only the scan sees the names. #}
    {% set features = layout.get('feature_columns', []) | map(attribute='feature') | list + setting_list('feature_names') %}
    {% for role in optional_keys() + ['label', 'prediction', 'probability'] if role not in setting('columns') and role in features | map('lower') %}
        {% do found.pop(role, none) %}
    {% endfor %}

    {# The labels' file may say what was predicted, where the log does not. #}
    {% set has_decisions = 'type' in found or 'prediction' in found or 'probability' in found %}
    {% do layout.update({'roles_apart': []}) %}
    {% for role in ['probability', 'prediction'][0 if task().has_threshold else 1:] if has_labels_apart() and role not in found %}
        {% do layout.roles_apart.append(role) if (not has_decisions or setting('columns').get(role))
            and query_rows('select 1 from ' ~ labels ~ ' where ' ~ role ~ ' is not null limit 1') %}
    {% endfor %}
    {% do refuse_other_task(layout) %}
    {% do refuse_missing(source, missing_columns(layout)) %}
    {% for role in ['label', 'explained_class'] if role in found and task_name() == 'multiclass' %}
        {% do refuse_many_classes(source, query_column('select count(distinct ' ~ read_class(found[role]) ~ ') from ' ~ sample_of(source))[0]) %}
    {% endfor %}

    {% set uses = [] %}
    {% for role, column in found.items() %}
        {% do uses.append(role if column.name == role else column.name ~ ' as ' ~ role) %}
    {% endfor %}
    {% do tell('reading ' ~ source.name ~ ' (' ~ layout.shape ~ ' shape) with ' ~ uses | join(', ')) %}
    {{ return(layout) }}
{% endmacro %}


{# A column that only another task has shows which the log is of. #}
{% macro refuse_other_task(layout) %}
    {% for role in layout.roles if role in task().foreign_roles %}
        {% do refuse(
            layout.source.name ~ ' has the column ' ~ layout.roles[role].name ~ ', which a ' ~ task_name() ~ ' log has not. Set '
            ~ 'feature_audit_task: ' ~ task().foreign_roles[role] ~ '. If it is no ' ~ role ~ ' of a classifier, set '
            ~ 'feature_audit_columns: {' ~ role ~ ': null}.'
        ) %}
    {% endfor %}
{% endmacro %}


{# What the log lacks, with the remedy, or none. #}
{% macro missing_columns(layout) %}
    {% set found = layout.roles %}
    {% set apart = ['labeled_at'] + (['label'] if has_labels_apart() else []) + layout.roles_apart
        + (['probability'] if layout.probability else [])
        + (['feature', 'contribution', 'feature_value'] if 'contribution_map' in found else []) %}
    {% for role, name in setting('columns').items() if name is not none and role not in found and role not in apart %}
        {{ return('column ' ~ name ~ ', which feature_audit_columns names as ' ~ role ~ '. Correct the name.') }}
    {% endfor %}

    {% if not layout.shape %}
        {{ return(
            'contributions per prediction. Name their column in feature_audit_columns (contribution_map, or feature '
            ~ "and contribution), or set feature_audit_features to a pattern such as 'shap_*' for one column each."
        ) }}
    {% elif layout.shape == 'wide' and not layout.feature_columns %}
        {{ return('column for each of feature_audit_features (' ~ wide_features() | string | truncate(200) ~ '). Correct that setting.') }}
    {% elif 'type' not in found and 'label' not in found and not has_labels_apart() %}
        {{ return(
            'column for the outcome (type) or the true label (label). Name one in feature_audit_columns, or set '
            ~ 'feature_audit_labels_path or feature_audit_labels_relation.'
        ) }}
    {% elif task().has_threshold and not found | select('in', ['type', 'prediction', 'probability']) | list + layout.roles_apart %}
        {{ return(
            "column for the model's prediction or probability. Name one in feature_audit_columns or, for a model that is "
            ~ 'not binary, set feature_audit_task to multiclass or regression.'
        ) }}
    {% elif 'prediction_id' not in found and (
        layout.shape == 'long' or has_labels_apart() or (task().explains_each_class and 'explained_class' in found)
    ) %}
        {{ return('prediction_id, on which the rows of a prediction and labels kept apart are joined. Name it in feature_audit_columns.') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# Role → column for the labels that are kept apart. Empty where there are none. #}
{% macro label_roles(query, log) %}
    {% set relation = relation_setting('labels_relation') if setting('labels_relation') is not none else '(' ~ query ~ ')' %}
    {% if not has_labels_apart() %}
        {{ return({}) }}
    {% endif %}
    {% set source = describe_source(relation, 'labels') %}
    {% if 'labels' in file_paths() and not source.layouts %}
        {% do refuse('no file with content matches feature_audit_labels_path (' ~ source.name ~ '). Correct the path.') %}
    {% endif %}
    {% set found = find_roles(source, ['prediction_id', 'label', 'labeled_at', 'probability', 'prediction']) %}
    {# Under the name of the log's own time column, such as created_at, labels may hold another time. #}
    {% set time = find_column(source, columns_by_name(source), 'predicted_at') %}
    {% if time and setting('columns').get('labeled_at') != time.name and find_roles(describe_source(log, 'log'), ['predicted_at']) %}
        {% do found.update({'predicted_at': with_dates_in_order(source, dict(time, kind=type_kind(time.type)))}) %}
    {% endif %}
    {% set required = ['prediction_id', 'label'] + (['labeled_at'] if setting('columns').get('labeled_at') else []) %}
    {% for role in required if source.columns and role not in found %}
        {% do refuse_missing(source, role ~ ' column' ~ (' to join on' if role == 'prediction_id' else '') ~ '. Name it in feature_audit_columns.') %}
    {% endfor %}
    {% for file, damage in (query_rows(
        'select feature_audit_file, min(' ~ source.damage ~ ') from ' ~ relation ~ ' group by 1 '
        ~ 'having count(' ~ found.prediction_id.sql ~ ') = 0 or count(' ~ source.damage ~ ') > 0'
    ) if source.layouts else []) %}
        {% do refuse(file ~ (
            ' has a bad row: ' ~ damage ~ '.' if damage else ' has rows, but no prediction_id. Check that its header names its columns.'
        )) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{% macro refuse_missing(source, missing) %}
    {% set names = source.columns | map(attribute='name') | list %}
    {% do refuse(
        source.name ~ ' has no ' ~ missing ~ ' Its columns are: ' ~ names[:30] | join(', ') ~ (', ...' if names[30:] else '.')
    ) if missing %}
{% endmacro %}


{# Labels that all say when their prediction was made are matched on that too, so ids may restart each day. #}
{% macro are_labels_dated(labels) %}
    {{ return(has_labels_apart() and query_column('select count(*) > 0 and count(*) = count(slice_start) from ' ~ labels) == [true]) }}
{% endmacro %}
