{# History of format 1 as format 2 has it. Its batches held every model of a slice, and it summed no margins. #}

{% macro select_format_1_statistics(statistics) %}
    with old as (
        select
            *,
            case when status in ('TP', 'FN') then 'positive' when status in ('TN', 'FP') then 'negative' end as true_class
        from {{ statistics }}
    ),

    -- The row without a feature held two terms: the total as its help, and the probability as its effect.
    terms as (
        select old.*, kinds.term_kind
        from old
        inner join (values ('feature'), ('bias'), ('total'), ('probability')) as kinds (term_kind)
            on case
                when old.feature is not null then kinds.term_kind = case when old.is_bias then 'bias' else 'feature' end
                else kinds.term_kind = 'total' or (kinds.term_kind = 'probability' and old.margin_source = 'probability')
            end
    )

    select
        model_name, model_version, dataset, segment, period_start,
        case when true_class is null then status else 'labelled' end as status,
        true_class,
        {{ class_of('is_predicted_positive') }} as predicted_class,
        margin_source,
        base_value_column,
        cast({{ fast_hash(['cell_hash', 'status', 'is_predicted_positive', 'margin_source']) }} as {{ dbt.type_string() }}) as cell_id,
        term_kind,
        feature,
        value_count, not_finite_count, base_value_count, w, w2,
        case when term_kind = 'probability' then {{ toward_truth('true_class') }} * w_effect else w_help end as w_help,
        {{ to_double('null') }} as w_help_spread,
        {{ to_double('null') }} as w_help_margin,
        {%- for name, old in {
            'non_zero_count': 'non_zero_count', 'w_size': 'w_size', 'w2_help': 'w2_help', 'w2_size': 'w2_size',
            'min_help': 'min_help', 'max_help': 'max_help',
            'w2_help_spread': spread_from_squares('w2', 'w2_help', 'w2_help_sq'),
        }.items() %}
        case when term_kind != 'probability' then {{ old }} end as {{ name }},
        {%- endfor %}
        {%- for name, old in {
            'w_loss_reduction': 'w_effect', 'w2_loss_reduction': 'w2_effect', 'w2_loss_reduction_sq': 'w2_effect_sq',
            'w_decisive': 'w_decisive', 'hit_count': 'hit_count', 'hit_min_help': 'hit_min_help', 'hit_max_help': 'hit_max_help',
            'hit_w': 'hit_w', 'hit_w_help': 'hit_w_help', 'hit_w2': 'hit_w2', 'hit_w2_help': 'hit_w2_help',
            'hit_w_help_spread': spread_from_squares('hit_w', 'hit_w_help', 'hit_w_help_sq'),
            'hit_w2_help_spread': spread_from_squares('hit_w2', 'hit_w2_help', 'hit_w2_help_sq'),
            'most_harmed': 'examples',
        }.items() %}
        case when feature is not null then {{ old }} end as {{ name }},
        {%- endfor %}
        case when status = 'rejected' and term_kind = 'total' then {{ list_transform('examples', 'e', 'e.name') }} end as rejections,
        first_predicted_at,
        cast(batch_id as {{ dbt.type_string() }}) as fingerprint,
        cast('format 1' as {{ dbt.type_string() }}) as code_version,
        cast(null as {{ utc_type() }}) as scanned_at,
        {{ dbt.hash('batch_id || ' ~ to_text(fast_hash(model_keys()))) }} as batch_id
    from terms
{% endmacro %}


{% macro spread_from_squares(w, total, squares) -%}
    coalesce(greatest({{ squares }} - {{ total }} * {{ total }} / nullif({{ w }}, 0), 0), 0)
{%- endmacro %}


{# A killed run could leave two batches for a slice. The demo is known by its model and its made-up dates. #}
{% macro select_format_1_batches(manifest, statistics) %}
    with slices as (
        select *, row_number() over (partition by slice_start order by accepted_at desc, is_frozen desc) as recency
        from {{ manifest }}
        where batch_id in (select fingerprint from {{ statistics }})
    ),

    batches as (
        select
            model_name, model_version, dataset, batch_id, fingerprint,
            {%- for name, rows in {'row': 'true', 'labelled': 'true_class is not null'}.items() %}
            sum(case when {{ rows }} and term_kind = 'total' then value_count else 0 end) as {{ name }}_predictions,
            sum(case when {{ rows }} and feature is not null then value_count + not_finite_count else 0 end) as {{ name }}_values,
            {%- endfor %}
            min(first_predicted_at) as first_predicted_at,
            count(*) over (partition by fingerprint) = 1 as is_alone,
            sum(sum(case when term_kind = 'total' then value_count end)) over (partition by fingerprint) as slice_predictions
        from {{ statistics }}
        group by model_name, model_version, dataset, batch_id, fingerprint
    )

    select
        batches.model_name, batches.model_version, batches.dataset, slices.slice_start,
        batches.batch_id, batches.fingerprint, slices.settings,
        coalesce(
            batches.model_name = 'employment' and batches.model_version in ('v1', 'v2') and slices.settings like '%"shap_*"%'
            and cast(batches.first_predicted_at as date) between date '2025-02-28' and date '2025-03-12',
            false
        ) as is_demo,
        slices.is_frozen,
        {#- A slice with more rows than predictions had a row per value. #}
        {%- for name in ['row', 'labelled'] %}
        cast(case
            when batches.is_alone then slices.{{ name }}_count
            when slices.row_count > batches.slice_predictions then batches.{{ name }}_values
            else batches.{{ name }}_predictions
        end as bigint) as {{ name }}_count,
        {%- endfor %}
        cast(null as decimal(38, 0)) as row_digest,
        batches.first_predicted_at,
        slices.accepted_at as last_delivered_at,
        cast(0 as bigint) as day_expired_row_count,
        2 as format_version,
        count(*) over () as batch_count,
        slices.accepted_at,
        cast('format_1' as {{ dbt.type_string() }}) as run_id
    from batches
    inner join slices on batches.fingerprint = slices.batch_id
    where slices.recency = 1
{% endmacro %}
