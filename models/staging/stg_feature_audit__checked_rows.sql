{{ config(materialized='ephemeral') }}

with log_rows as (

    select * from {{ ref('stg_feature_audit__grouped_rows') }}

),

classes as (

    select
        *,
        case
            when logged_type in ('TP', 'FN') then true
            when logged_type in ('TN', 'FP') then false
            else {{ class_is_positive('logged_label') }}
        end as is_logged_positive,
        case
            when logged_type in ('TP', 'FP') then true
            when logged_type in ('TN', 'FN') then false
            when logged_prediction is not null then {{ class_is_positive('logged_prediction') }}
            else probability >= {{ number_setting('threshold') }}
        end as is_predicted_positive
    from log_rows

)

select
    *,
    coalesce({{ class_is_positive('late_label') }}, is_logged_positive) as is_positive,
    case
        when unreadable_cell is not null then unreadable_cell
        when logged_type not in ('TP', 'FP', 'TN', 'FN', 'PENDING', 'NAN', 'NULL', 'NONE', 'NA', 'N/A', {{ text_literal('\\N') }})
            then
                'its type is "' || logged_type || '", not TP, FP, TN, FN or empty. '
                || 'If that column is not the outcome, set feature_audit_columns: {type: null}'
        {% for column, role in [('logged_label', 'label'), ('late_label', 'label'), ('logged_prediction', 'prediction')] -%}
            when {{ column }} is not null and {{ class_is_positive(column) }} is null
                then 'its {{ role }} is "' || {{ column }} || {{ text_literal(
                    '", which is neither ' ~ positive_classes()[0] ~ ' nor ' ~ (negative_classes() or ['the other class'])[0]
                    ~ '. For another pair of labels, set feature_audit_positive_label. Only binary classifiers are '
                    ~ 'audited, not multiclass or regression models'
                    ~ ('. If this is a probability, name it as such in feature_audit_columns' if role == 'prediction' else '')
                ) }}
        {% endfor -%}
        when contribution_problem is not null then contribution_problem
        when {{ list_length('feature_names') }} > {{ limits().features_per_prediction }}
            then 'it has more features than the limit of {{ limits().features_per_prediction }}. Log only the largest'
        when label_problem is not null then label_problem
        when is_contested
            then 'that id has rows that differ. Remove one, or add a loaded_at column so that the latest wins'
        when
            is_logged_positive != {{ class_is_positive('logged_label') }}
            or is_predicted_positive != {{ class_is_positive('logged_prediction') }}
            then
                'its type ' || logged_type || ' contradicts its label or prediction. '
                || 'Correct it, or turn one off with feature_audit_columns: {type: null}'
        when not ({{ is_finite('probability') }} and probability between 0 and 1)
            then
                'its probability is ' || {{ to_text('probability') }}
                || ', not from 0 to 1. Name the probability of a binary classifier in feature_audit_columns'
        when not ({{ is_finite('weight') }} and weight between 0 and 1e12)
            then
                'its weight is ' || {{ to_text('weight') }}
                || '. If that column is not a row weight, set feature_audit_columns: {weight: null}'
        when is_predicted_positive is null and coalesce(late_label, logged_label) is not null
            then 'it has a label, but no prediction or probability. Fill one in'
        {% if setting('sign') == 'true_label' -%}
            when is_logged_positive is null and late_label is not null
                then 'feature_audit_sign is true_label, but its label came later than its contributions. Correct the sign'
        {%- endif %}
    end as problem
from classes
