{# Every metric is computed at three scopes: overall, per period and per segment. #}

{% macro model_keys() %}{{ return(['model_name', 'model_version', 'dataset']) }}{% endmacro %}

{% macro scope_keys() %}{{ return(model_keys() + ['scope', 'period_start', 'segment']) }}{% endmacro %}

{% macro scope_name() -%}
    case when grouping(period_start) = 0 then 'period' when grouping(segment) = 0 then 'segment' else 'overall' end
{%- endmacro %}

{% macro scope_sets(further_keys=[]) -%}
    {%- set keys = (model_keys() + further_keys) | join(', ') -%}
    grouping sets (({{ keys }}), ({{ keys }}, period_start), ({{ keys }}, segment))
{%- endmacro %}


{# What joins a feature's statistics to the totals of the same predictions. #}
{% macro cell_keys() %}
    {{ return(['batch_id', 'cell_hash', 'status', 'is_predicted_positive', 'margin_source']) }}
{% endmacro %}


{# The sets of predictions that means are taken over, each with its statuses as a SQL list. #}
{% macro populations() %}
    {{ return({
        'positive': "('TP', 'FN')",
        'negative': "('TN', 'FP')",
        'all': "('TP', 'FN', 'TN', 'FP', 'pending')",
    }) }}
{% endmacro %}
