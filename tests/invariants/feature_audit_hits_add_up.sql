with scores as (

    select * from {{ ref('feature_audit', 'feature_scores') }}

),

parts as (

    {% for mart in ['feature_score_history', 'feature_segment_scores'] -%}
        select
            model_name,
            model_version,
            dataset,
            feature,
            sum(hits) as hits
        from {{ ref('feature_audit', mart) }}
        group by model_name, model_version, dataset, feature
        {{ 'union all' if not loop.last }}
    {% endfor %}

)

-- Across outcomes, across periods and across segments. Written so that a NULL fails.
select scores.*
from scores
left join parts on {{ same_keys('scores', 'parts', model_keys() + ['feature']) }}
where not coalesce(
    abs(parts.hits - scores.hits) <= 1e-9 * scores.hits
    {% if task().outcomes -%}
        and abs(
            scores.hits
            {% for outcome in task().outcomes -%}
                - scores.{{ outcome | lower }}_hits
            {% endfor -%}
        ) <= 1e-9 * scores.hits
    {%- endif %}
    and scores.hits <= (1 + 1e-9) * scores.predictions,
    false
)
