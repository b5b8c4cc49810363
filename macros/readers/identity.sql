{# What identifies a prediction or, where it has a row per class, one of those. #}
{% macro identity_columns() %}
    {{ return(model_keys() + ['period_start', 'prediction_id'] + (['explained_class'] if task().explains_each_class else [])) }}
{% endmacro %}

{% macro identity_hash() %}{{ return(fast_hash(identity_columns())) }}{% endmacro %}


{# A query for each period with a `check_id`, which changes when the search for its repeated ids must be made again. #}
{% macro select_period_checks() %}
    {%- set version = code_version([ref('stg_feature_audit__log_rows'), ref('stg_feature_audit__gathered_rows')]) -%}
    select
        period_start,
        {{ dbt.hash("'" ~ version ~ "' || " ~ to_text(sum_of_hashes(model_keys() + ['slice_start', 'row_count', 'row_digest']))) }}
            as check_id
    from {{ ref('stg_feature_audit__deliveries') }}
    group by period_start
{% endmacro %}
