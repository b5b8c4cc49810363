{# Refuses a misspelt var or a bad value, before any model has written anything. #}
{% macro validate_settings() %}
    {% if not execute %}
        {{ return('') }}
    {% endif %}

    {# Commands that only compile the user's whole project must go on working. #}
    {% if target.type not in supported_adapters() %}
        {% do require_supported_adapter() if is_running() %}
        {{ return('') }}
    {% endif %}
    {% do validate_var_names() %}
    {% do validate_sources() %}

    {% do require_one_of('task', ['binary', 'multiclass', 'regression']) %}
    {% for name in task().foreign_settings if setting(name) != setting_defaults()[name] %}
        {% do refuse('feature_audit_' ~ name ~ ' has no meaning where feature_audit_task is ' ~ task_name() ~ '. Remove it.') %}
    {% endfor %}
    {% do require_one_of('sign', ['positive_class', 'predicted_class'] + (['negative_class', 'true_label'] if task().has_threshold else [])) %}
    {% do require_one_of('units', ['log_odds', 'probability']) %}
    {% do require_one_of('period', ['hour', 'day', 'week', 'month']) %}
    {% do require_one_of('one_label_per_id', [true, false]) %}
    {% do require_one_of('format', [none, 'parquet', 'csv', 'json']) %}

    {% do require_number('threshold', 'between 0 and 1, exclusive', 1e-6, 1 - 1e-6) %}
    {% do require_number('max_bad_row_share', 'from 0 to 0.5', 0, 0.5) %}
    {% do require_number('min_contribution', 'of at least 0', 0, 1e12) %}
    {% do require_number('min_shift', 'of at least 0', 0, 1e12) %}
    {% do require_number('unstable_high', 'in the units of the contributions', -1e12, 1e12) %}
    {% do require_number('unstable_low', 'in the units of the contributions', -1e12, 1e12) %}
    {% do require_number('baseline_periods', 'of periods, whole and at least 3', 3, 10000, whole=true) %}
    {% if setting('freeze_after_days') is not none %}
        {% do require_number('freeze_after_days', 'of days, whole and at least 1', 1, 36500, whole=true) %}
    {% endif %}

    {% for name in ['columns', 'groups', 'weights', 'csv_options'] if setting(name) is not mapping %}
        {% do refuse_setting(name, 'a mapping, such as {key: value}') %}
    {% endfor %}
    {% for name in ['positive_label', 'negative_label', 'timestamp_format', 'path', 'labels_path'] %}
        {% if setting(name) is iterable and setting(name) is not string %}
            {% do refuse_setting(name, 'a single value') %}
        {% endif %}
    {% endfor %}
    {% if setting('values') is not none and (setting('values') is not string or setting('values').count('*') != 1) %}
        {% do refuse_setting('values', "a pattern with one * for the feature's name, such as 'value_*'") %}
    {% endif %}
    {% for name in ['features', 'feature_names', 'classes', 'bias_names'] %}
        {% do require_names(name, setting(name)) %}
    {% endfor %}
    {% set members = [] %}
    {% for group in setting('groups').values() %}
        {% do members.extend(as_list(group) or [none]) %}
    {% endfor %}
    {% do require_names('groups', members) %}

    {% for role, column in setting('columns').items() %}
        {% if role not in roles() or (column is not none and column is not string) %}
            {% do refuse_setting('columns', 'a mapping from role to column name. The roles are ' ~ roles() | join(', ')) %}
        {% endif %}
    {% endfor %}
    {% set csv_options = ['delim', 'quote', 'escape', 'skip', 'comment', 'encoding', 'nullstr'] %}
    {% if setting('csv_options') | reject('in', csv_options) | list %}
        {% do refuse_setting('csv_options', 'a mapping with any of ' ~ csv_options | join(', ')) %}
    {% endif %}
    {% for gate in setting_list('fail_on') if gate not in ['alert', 'harmful', 'regression', 'not_judged', 'none'] %}
        {% do refuse_setting('fail_on', 'a list of alert, harmful, regression and not_judged') %}
    {% endfor %}

    {% do outcome_weights() %}
    {% do accepted_findings() %}
    {% do custom_metrics() %}
{% endmacro %}


{% macro supported_adapters() %}{{ return(['duckdb', 'postgres', 'trino', 'athena', 'spark', 'databricks', 'snowflake']) }}{% endmacro %}

{% macro require_supported_adapter() %}
    {% do refuse(
        'the ' ~ target.type ~ ' adapter is not supported. Use one of ' ~ supported_adapters() | join(', ') ~ ', or build your own '
        ~ 'models with --exclude package:feature_audit.'
    ) if target.type not in supported_adapters() %}
{% endmacro %}


{% macro validate_var_names() %}
    {% set project_vars = adapter.config.vars.to_dict() %}
    {% set known = setting_defaults() %}
    {% for scope in [adapter.config.cli_vars, project_vars, project_vars.get('feature_audit', {})] %}
        {% for key in scope %}
            {% set prefix = modules.re.match('(?i)feature.?audit[_-]', key | string) %}
            {% if prefix and (prefix.group() != 'feature_audit_' or key[prefix.end():] not in known) %}
                {% do refuse(
                    key ~ ' is not a setting. After feature_audit_ comes one of: ' ~ known | sort | join(', ') ~ '.'
                ) %}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endmacro %}


{% macro validate_sources() %}
    {% for prefix in ['', 'labels_'] %}
        {% set path, relation = 'feature_audit_' ~ prefix ~ 'path', 'feature_audit_' ~ prefix ~ 'relation' %}
        {% if setting(prefix ~ 'path') is not none and setting(prefix ~ 'relation') is not none %}
            {% do refuse(path ~ ' and ' ~ relation ~ ' are both set. Keep one.') %}
        {% elif setting(prefix ~ 'path') is not none and target.type != 'duckdb' %}
            {% do refuse(path ~ ' works on DuckDB only. Set ' ~ relation ~ ' to a table instead.') %}
        {% endif %}
    {% endfor %}
    {% if setting('path') is none and setting('relation') is none and not (is_demo() and target.type == 'duckdb') %}
        {% do refuse('no log is named. Set feature_audit_relation to your table, or feature_audit_path to your files.') %}
    {% endif %}
{% endmacro %}


{% macro require_one_of(name, choices) %}
    {% if setting(name) not in choices %}
        {% do refuse_setting(name, 'one of ' ~ choices | reject('none') | join(', ')) %}
    {% endif %}
{% endmacro %}


{% macro require_number(name, meaning, least, greatest, whole=false) %}
    {% set value = as_number_or_none(setting(name)) %}
    {% if value is none or not least <= value <= greatest or (whole and value % 1 != 0) %}
        {% do refuse_setting(name, 'a number ' ~ meaning) %}
    {% endif %}
{% endmacro %}


{% macro require_names(name, value) %}
    {% set names = as_list(value) %}
    {% if names | length > limits().features_per_prediction %}
        {% do refuse('feature_audit_' ~ name ~ ' is over the limit of ' ~ limits().features_per_prediction ~ ' features.') %}
    {% endif %}
    {% for item in names if item is boolean or (item is not string and item is not integer) %}
        {% do refuse('feature_audit_' ~ name ~ ' must hold names, but holds ' ~ item ~ '. Put each name in quotes.') %}
    {% endfor %}
    {% for name_and_uses in names | map('string') | groupby(none, case_sensitive=true) if name_and_uses[1] | length > 1 %}
        {% do refuse('feature_audit_' ~ name ~ ' holds ' ~ name_and_uses[0] ~ ' twice. Give each name once.') %}
    {% endfor %}
{% endmacro %}


{# env_var() gives text, and so does YAML for 1e-3. #}
{% macro as_number_or_none(value) %}
    {{ return(none if value is boolean else value | float(none)) }}
{% endmacro %}


{% macro refuse_setting(name, expected) %}
    {% do refuse('feature_audit_' ~ name ~ ' is ' ~ setting(name) ~ ', but must be ' ~ expected ~ '.') %}
{% endmacro %}
