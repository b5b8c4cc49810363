{# Every setting and its default. The var's name is `feature_audit_` plus the key. #}
{% macro setting_defaults() %}
    {{ return({
        'task': 'binary',
        'path': none,
        'relation': none,
        'format': none,
        'csv_options': {},
        'timestamp_format': none,
        'columns': {},
        'features': none,
        'feature_names': none,
        'values': none,
        'classes': none,
        'bias_names': ['bias', 'BiasTerm', '(Intercept)', 'expected_value', 'base_value'],
        'sign': 'positive_class',
        'units': 'log_odds',
        'positive_label': none,
        'negative_label': none,
        'threshold': 0.5,
        'labels_path': none,
        'labels_relation': none,
        'one_label_per_id': false,
        'groups': {},
        'max_bad_row_share': 0,
        'min_contribution': 0.1,
        'weights': {},
        'unstable_high': 0.2,
        'unstable_low': 0.02,
        'period': 'day',
        'baseline_periods': 28,
        'min_shift': 0.15,
        'accepted': [],
        'fail_on': [],
        'freeze_after_days': none,
    }) }}
{% endmacro %}


{% macro setting(name) %}
    {% set value = feature_audit.given_setting(name) %}
    {# A label has no usual size, so every value is a hit. #}
    {% if value is none and name == 'min_contribution' and not feature_audit.task().has_classes %}
        {{ return(0) }}
    {% endif %}
    {# Near the threshold, a contribution in probability units is about a fifth of the same one in log-odds. #}
    {% if value is none and name in ['min_contribution', 'unstable_high', 'unstable_low'] and feature_audit.setting('units') == 'probability' %}
        {{ return(feature_audit.setting_defaults()[name] / 5) }}
    {% endif %}
    {{ return(feature_audit.setting_defaults()[name] if value is none else value) }}
{% endmacro %}


{# None where the user has not set it. #}
{% macro given_setting(name) %}
    {% set key = 'feature_audit_' ~ name %}
    {# var() renders text as Jinja. Text from the command line is data, and a ref() belongs to one model only. #}
    {% set from_command_line = invocation_args_dict.get('vars') or {} %}
    {% if key in from_command_line %}
        {% set value = from_command_line[key] %}
    {% elif name.endswith('relation') %}
        {% set project_vars = adapter.config.vars.to_dict() %}
        {% set value = project_vars.get('feature_audit', {}).get(key, project_vars.get(key)) %}
    {% else %}
        {% set value = var(key, none) %}
    {% endif %}
    {{ return(value) }}
{% endmacro %}


{# A list setting, which may also be given as its one item. #}
{% macro setting_list(name) %}
    {{ return(feature_audit.as_list(feature_audit.setting(name))) }}
{% endmacro %}


{% macro as_list(value) %}
    {% if value is none %}
        {{ return([]) }}
    {% endif %}
    {{ return(value if value is sequence and value is not string and value is not mapping else [value]) }}
{% endmacro %}
