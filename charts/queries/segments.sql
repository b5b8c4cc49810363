select
    log_id,
    feature,
    segment,
    verdict,
    benefit,
    benefit_stderr,
    score,
    predictions,
    errors_caused,
    errors_prevented,
    {% for metric in metrics %}scores."{{ metric }}" as "custom_{{ metric }}",{% endfor %}
    -- A segment too small for a standard error is no feature's worst.
    row_number() over (
        partition by log_id, feature order by verdict != 'harmful', benefit_stderr is null, benefit, score, segment
    ) as place
from feature_segment_scores as scores
inner join (select * exclude (place) from logs) as logs using (model_name, model_version, dataset)
where segment_count > 1 and predictions > 0
qualify place <= {{ limits.segments }}
