{%- set scores = ref('feature_audit', 'feature_scores') -%}
{%- set versions = dbt_utils.get_column_values(scores, 'model_version', order_by='model_version', default=[]) -%}

select
    model_name,
    dataset,
    feature,
    {{ dbt_utils.pivot('model_version', versions, agg='max', then_value='score', else_value='null', prefix='score_') }}
from {{ scores }}
group by model_name, dataset, feature
