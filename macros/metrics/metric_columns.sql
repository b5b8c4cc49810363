{# The columns that the marts of scores share. #}
{% macro built_in_metrics() %}
    {{ return([
        'score', 'score_rank', 'verdict', 'verdict_rank', 'benefit', 'benefit_stderr', 'benefit_measure',
        'score_stderr', 'hits', 'predictions', 'importance',
        'balanced_score', 'balanced_score_stderr', 'loss_reduction', 'loss_reduction_stderr',
        'fp_caused', 'fn_caused', 'fp_prevented', 'fn_prevented', 'errors_caused', 'errors_prevented', 'net_errors_prevented',
        'tp_score', 'fp_score', 'tn_score', 'fn_score', 'over_score', 'under_score', 'true_false_ratio',
        'contrib_std', 'min_contrib', 'max_contrib', 'harm_share',
        'tp_help', 'fp_help', 'tn_help', 'fn_help', 'tp_hits', 'fp_hits', 'tn_hits', 'fn_hits',
        'tp_predictions', 'fp_predictions', 'tn_predictions', 'fn_predictions',
        'over_help', 'under_help', 'over_hits', 'under_hits',
    ]) }}
{% endmacro %}


{% macro metric_columns(relation, but=[]) -%}
    {%- for column in built_in_metrics() if column not in but %}
    {{ relation }}.{{ column }}{{ ',' if not loop.last }}
    {%- endfor %}
    {%- for name in custom_metrics() %},
    {{ relation }}.custom_{{ name }} as {{ adapter.quote(name) }}
    {%- endfor %}
{%- endmacro %}


{# feature_metrics(), checked. Until the marts each is named custom_<name>, so it cannot shadow a working column. #}
{% macro custom_metrics() %}
    {% set metrics = feature_metrics() %}
    {% if not execute %}
        {{ return({}) }}
    {% elif metrics is not mapping %}
        {% do refuse('feature_metrics must return a mapping from column name to SQL.') %}
    {% endif %}

    {% set taken = built_in_metrics() + [
        'model_name', 'model_version', 'dataset', 'period_start', 'segment', 'feature', 'is_newest_version', 'is_accepted',
        'fails_harmful_gate', 'value_label', 'value_kind', 'value_low', 'value_high', 'value_order', 'contribution_size',
    ] %}
    {% for name, sql in metrics.items() %}
        {% if not modules.re.match('[A-Za-z][A-Za-z0-9_]*$', name | string) or sql is not string %}
            {% do refuse('the metric ' ~ name ~ ' in feature_metrics needs a name of letters, digits and underscores, and SQL as text.') %}
        {% elif ('custom_' ~ name) | length > longest_name() %}
            {% do refuse('the metric ' ~ name ~ ' in feature_metrics has over ' ~ (longest_name() - 7) ~ ' characters. Shorten it.') %}
        {% elif name | lower in taken %}
            {% do refuse('the metric ' ~ name ~ ' in feature_metrics collides with a column of that name. Rename it.') %}
        {% endif %}
        {% do taken.append(name | lower) %}
    {% endfor %}
    {{ return(metrics) }}
{% endmacro %}
