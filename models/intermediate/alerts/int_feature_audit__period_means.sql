{{ config(materialized='ephemeral') }}

select
    model_name,
    model_version,
    dataset,
    scope,
    period_start,
    {% for population in populations() -%}
        {% for measure in ['mean', 'mean_stderr', 'size', 'size_stderr'] -%}
            max(case when population = '{{ population }}' then {{ measure }} end) as {{ population }}_{{ measure }},
        {% endfor -%}
        sum(case when population = '{{ population }}' then predictions else 0 end) as {{ population }}_w,
    {% endfor -%}
    feature
from {{ ref('int_feature_audit__feature_classes') }}
where scope != 'segment'
group by model_name, model_version, dataset, scope, period_start, feature
