{# The messages that the scan kept for rejected rows: a few for each slice, model and segment. #}
{% macro select_rejected_examples() %}
    {%- set rejected -%}
        (select * from {{ ref('int_feature_audit__statistics') }}
        where status = 'rejected' and batch_id in (select batch_id from {{ ref('stg_feature_audit__batches') }})) as rejected_rows
    {%- endset -%}
    select distinct model_name, model_version, dataset, entry.name as example
    from ({{ select_entries(rejected, model_keys(), 'examples') }}) as entries
{% endmacro %}
