{{ materialized_as('table') }}
{{ config(
    pre_hook='{{ feature_audit.refuse_bad_input() }}',
    post_hook='{{ feature_audit.accept_batches("select * from " ~ this) }}'
) }}

-- The gate. Every mart reads only the batches listed here, and they are listed only once the checks find no problem.
select * from {{ ref('int_feature_audit__scanned_batches') }}
