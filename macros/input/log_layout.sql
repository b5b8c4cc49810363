{# Works out how to read the log: its source, which column plays which role, and the contributions' shape. #}
{% macro log_layout(files) %}
    {% if setting('relation') is not none %}
        {% set layout = layout_of(open_relation()) %}
    {% else %}
        {% set layout = layout_of(open_files(files, log_path())) %}
        {# Today's files may lack a column that older ones have. Only the whole log can be said to lack it. #}
        {% if layout.missing %}
            {% set all_files = query_column(select_files(log_path()) ~ ' order by 1') %}
            {% set layout = dict(layout_of(open_files(all_files, log_path())), only_files=files) %}
        {% endif %}
    {% endif %}

    {% if layout.missing %}
        {% set names = layout.source.columns | map(attribute='name') | list %}
        {% do refuse(
            layout.source.name ~ ' has no ' ~ layout.missing ~ ' Its columns are: '
            ~ names[:30] | join(', ') ~ (', ...' if names | length > 30 else '.')
        ) %}
    {% endif %}
    {{ return(layout) }}
{% endmacro %}


{% macro layout_of(source) %}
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
    {{ return(dict(layout, missing=missing_columns(layout))) }}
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


{% macro has_labels_apart() %}
    {{ return(setting('labels_path') is not none or setting('labels_relation') is not none) }}
{% endmacro %}


{# A raw feature called `weight` or `type` takes that role unless it is turned off, so the roles are shown. #}
{% macro log_layout_in_use(layout) %}
    {% if layout.shape != 'nothing' %}
        {% set uses = [] %}
        {% for role, column in layout.roles.items() %}
            {% do uses.append(role if column.name == role else column.name ~ ' as ' ~ role) %}
        {% endfor %}
        {% do log('feature_audit: reading ' ~ layout.source.name ~ ' (' ~ layout.shape ~ ' shape) with ' ~ uses | join(', '), info=true) %}
    {% endif %}
{% endmacro %}
