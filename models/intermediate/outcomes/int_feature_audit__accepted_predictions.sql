with sums as (

    select * from {{ ref('int_feature_audit__current_sums') }}

),

rules as (

    select * from {{ ref('int_feature_audit__margin_rules') }}

),

corrections as (

    select * from {{ ref('int_feature_audit__corrections') }}
    where term = 'feature_audit total'

)

select
    {% for column in prediction_cell_columns() + [
        'first_predicted_at', 'row_count', 'w', 'w2', 'value_count', 'bias_count', 'base_value_count', 'not_finite_count',
        'feature_count', 'w_probability', 'w_label', 'w_label_spread', 'w2_label', 'w2_label_spread',
    ] -%}
        sums.{{ column }},
    {% endfor -%}
    {% for sum in ['w_%s', 'w_%s_spread', 'w2_%s', 'w2_%s_spread', 'min_%s', 'max_%s'] -%}
        sums.{{ sum % 'total' }},
        case
            when rules.margin_basis = 'total' and corrections.cell_id is not null then sums.{{ sum % 'total' }}
            else sums.{{ sum % 'margin' }}
        end as {{ sum % 'margin' }},
    {% endfor -%}
    coalesce(corrections.w_loss, sums.w_loss) as w_loss,
    coalesce(corrections.w_margin_probability, sums.w_probability) as w_margin_probability,
    coalesce(rules.contribution_scale, 1e0) as contribution_scale,
    case when rules.margin_basis = 'logged' then rules.threshold end as threshold,
    coalesce(rules.lacks_threshold, false) as lacks_threshold,
    -- A batch whose log expired before its correction was known has no usable margin.
    coalesce(rules.margin_basis != 'none', sums.has_margin)
    and (rules.correction_id is null or corrections.cell_id is not null) as has_margin
from sums
left join rules on {{ same_keys('sums', 'rules', ['batch_id', 'margin_source']) }} and sums.status in ('labelled', 'pending')
left join corrections on {{ same_keys('sums', 'corrections', ['batch_id', 'cell_id']) }}
