with selection as (

    select model_name, model_version, dataset, feature, recommendation, reason, selection_rank from feature_selection

)

select
    logs.log_id,
    scores.feature,
    incidents.status as incident_status,
    verdict,
    verdict_rank,
    benefit,
    benefit_stderr,
    recommendation,
    replace(reason, '_', ' ') as reason,
    selection_rank,
    score,
    score_stderr,
    score_rank,
    hits,
    importance,
    harm_share,
    {{ (['errors_caused', 'errors_prevented'] + words.score_columns | list) | unique | join(', ') }},
    {% for metric in metrics %}scores."{{ metric }}" as "custom_{{ metric }}",{% endfor %}
    scores.is_accepted,
    fails_harmful_gate,
    row_number() over (partition by logs.log_id order by incidents.place, verdict_rank) as place
from feature_scores as scores
inner join selection using (model_name, model_version, dataset, feature)
inner join logs using (model_name, model_version, dataset)
left join incidents on logs.log_id = incidents.log_id and scores.feature = incidents.feature and status != 'closed'
