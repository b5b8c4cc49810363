{# A correction stays while its rule does. Once its log has expired, it is the best there is. #}
{% macro discard_outdated_corrections() %}
    {% set kept %}
        select corrections.correction_id
        from (select distinct correction_id, batch_id, margin_source from {{ this }}) as corrections
        inner join {{ ref('int_feature_audit__margin_rules') }} as rules
            on {{ same_keys('corrections', 'rules', ['batch_id', 'margin_source']) }}
        where corrections.correction_id = rules.correction_id or not rules.is_scannable
    {% endset %}
    {% do keep_only(this, 'correction_id', kept) if may_write_history() and is_incremental() %}
{% endmacro %}
