{{ config(materialized='ephemeral') }}

{%- set model = model_keys() | join(', ') %}
{%- set sides = {'positive': 'is_predicted_positive', 'negative': 'not is_predicted_positive'} %}

with pending as (

    select
        *,
        {% for side, condition in sides.items() -%}
            sum(case when {{ condition }} then w end) over (partition by {{ model }}) as {{ side }}_w{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('int_feature_audit__prediction_totals') }}
    where status = 'pending'

),

-- Until there are labels, the predicted classes stand in for the true ones.
predicted as (

    select
        pending.model_name,
        pending.model_version,
        pending.dataset,
        statistics.feature,
        {% for measure, sum in {'mean': 'w_help', 'size': 'w_size'}.items() -%}
            sum(
                statistics.{{ sum }}
                / case when pending.is_predicted_positive then pending.positive_w else -pending.negative_w end
            ) as {{ measure }}_gap{{ ',' if not loop.last }}
        {% endfor %}
    from {{ ref('int_feature_audit__statistics') }} as statistics
    inner join pending on {{ same_keys('statistics', 'pending', cell_keys()) }}
    where pending.positive_w > 0 and pending.negative_w > 0 and pending.is_predicted_positive is not null
    group by pending.model_name, pending.model_version, pending.dataset, statistics.feature

),

labelled as (

    select
        *,
        coalesce(tp_predictions + fn_predictions >= 30 and tn_predictions + fp_predictions >= 30, false) as has_both_classes
    from {{ ref('int_feature_audit__feature_metrics') }}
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
