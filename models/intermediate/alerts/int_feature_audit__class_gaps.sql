{{ config(materialized='ephemeral') }}

{%- set model = model_keys() | join(', ') %}

with pending as (

    select * from {{ ref('int_feature_audit__feature_outcomes') }}
    where scope = 'overall' and true_class is null and predicted_class is not null

),

-- Until there are labels, the predicted classes stand in for the true ones.
predicted as (

    select
        {{ model }},
        feature,
        sum({{ toward_truth('predicted_class') }} * w_help / predictions) as mean_gap,
        sum({{ toward_truth('predicted_class') }} * w_size / predictions) as size_gap
    from pending
    group by {{ model }}, feature
    having count(*) = 2

),

labelled as (

    select
        *,
        positive_w >= 30 and negative_w >= 30 as has_both_classes
    from {{ ref('int_feature_audit__period_means') }}
    where scope = 'overall'

)

select
    labelled.model_name,
    labelled.model_version,
    labelled.dataset,
    {% for measure in ['mean', 'size'] -%}
        case
            when labelled.has_both_classes then labelled.positive_{{ measure }} - labelled.negative_{{ measure }}
            else coalesce(predicted.{{ measure }}_gap, 0)
        end as {{ measure }}_class_gap,
    {% endfor -%}
    labelled.feature
from labelled
left join predicted on {{ same_keys('labelled', 'predicted', model_keys() + ['feature']) }}
