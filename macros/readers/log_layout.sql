{# Works out how to read the log: which column plays which role, and the contributions' shape. #}
{% macro log_layout(relation) %}
    {% set source = describe_source(relation, 'log') %}
    {% set found = find_roles(source, roles() | reject('==', 'labeled_at')) %}
    {% set layout = {'source': source, 'roles': found, 'bias_columns': find_bias_columns(source, found)} %}

    {% if not source.columns %}
        {{ return(dict(layout, shape='nothing')) }}
    {% elif wide_features() is not none %}
        {% do layout.update({'shape': 'wide', 'feature_columns': find_feature_columns(layout)}) %}
    {% elif 'contribution_map' in found %}
        {% set kind = found.contribution_map.kind %}
        {% set is_array = kind == 'list' or (kind == 'text' and setting('feature_names') is not none) %}
        {% do layout.update({'shape': 'array' if is_array else kind if kind in ['map', 'record', 'record_list'] else 'text'}) %}
    {% elif 'feature' in found and 'contribution' in found %}
        {% do layout.update({'shape': 'long'}) %}
    {% endif %}
    {% do refuse_missing(source, missing_columns(layout)) %}

    {# A raw feature called `weight` or `type` takes that role unless it is turned off, so the roles are shown. #}
    {% set uses = [] %}
    {% for role, column in found.items() %}
        {% do uses.append(role if column.name == role else column.name ~ ' as ' ~ role) %}
    {% endfor %}
    {% do tell('reading ' ~ source.name ~ ' (' ~ layout.shape ~ ' shape) with ' ~ uses | join(', ')) %}
    {{ return(layout) }}
{% endmacro %}


{# What the log lacks, with the remedy, or none. #}
{% macro missing_columns(layout) %}
    {% set found = layout.roles %}
    {% set apart = ['label', 'labeled_at'] if has_labels_apart() else ['labeled_at'] %}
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
    {% elif 'type' not in found and 'prediction' not in found and 'probability' not in found %}
        {{ return("column for the model's prediction or probability. Name one in feature_audit_columns.") }}
    {% elif 'prediction_id' not in found and (layout.shape == 'long' or has_labels_apart()) %}
        {{ return('prediction_id, which long rows and labels kept apart need. Name it in feature_audit_columns.') }}
    {% endif %}
    {{ return(none) }}
{% endmacro %}


{# Role → column for the labels that are kept apart. Empty where there are none. #}
{% macro label_roles(query) %}
    {% set relation = relation_setting('labels_relation') if setting('labels_relation') is not none else '(' ~ query ~ ')' %}
    {% if not has_labels_apart() %}
        {{ return({}) }}
    {% endif %}
    {% set source = describe_source(relation, 'labels') %}
    {% if 'labels' in file_paths() and not source.layouts %}
        {% do refuse('no file with content matches feature_audit_labels_path (' ~ source.name ~ '). Correct the path.') %}
    {% endif %}
    {% set found = find_roles(source, ['prediction_id', 'label', 'labeled_at', 'predicted_at']) %}
    {% set required = ['prediction_id', 'label'] + (['labeled_at'] if setting('columns').get('labeled_at') else []) %}
    {% for role in required if source.columns and role not in found %}
        {% do refuse_missing(source, role ~ ' column. Name it in feature_audit_columns.') %}
    {% endfor %}
    {% for file in (query_column(
        'select feature_audit_file from ' ~ relation ~ ' group by 1 having count(' ~ found.prediction_id.sql ~ ') = 0'
    ) if source.layouts else []) %}
        {% do refuse(file ~ ' has rows, but no prediction_id. Check that its header names its columns.') %}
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
