{# What identifies a prediction. #}
{% macro identity_columns() %}{{ return(model_keys() + ['period_start', 'prediction_id']) }}{% endmacro %}

{% macro identity_hash() %}{{ return(fast_hash(identity_columns())) }}{% endmacro %}


{# Equal for deliveries that say the same, in whatever order they list their features. #}
{% macro content_hash() %}
    {% set entries = list_transform(
        list_filter(list_entries('feature_names', 'feature_values'), 'e', 'e.amount is not null'),
        'e',
        "e.name || '=' || " ~ to_text('e.amount + 0e0')
    ) %}
    {{ return(fast_hash([
        'predicted_at', 'segment', 'logged_type', 'logged_label', 'logged_prediction', 'probability',
        'coalesce(weight, 1)', 'base_value', 'unreadable_cell', 'contribution_problem', list_join(list_sort(entries), ','),
    ])) }}
{% endmacro %}


{# One number in place of five columns, which would otherwise be carried by every contribution. #}
{% macro cell_hash() %}{{ return(fast_hash(model_keys() + ['segment', 'slice_start'])) }}{% endmacro %}
