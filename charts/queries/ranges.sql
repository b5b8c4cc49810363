select
    log_id,
    feature,
    value_label,
    verdict,
    benefit,
    benefit_stderr,
    score,
    predictions,
    errors_caused,
    errors_prevented,
    {% for metric in metrics %}scores."{{ metric }}" as "custom_{{ metric }}",{% endfor %}
    value_order as place
from feature_value_scores as scores
inner join logs using (model_name, model_version, dataset)
