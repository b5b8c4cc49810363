{# A classifier's loss, from the margin of the true class. Inside a logarithm, probabilities stay 1e-6 from 0 and 1. #}
{% macro log_loss(true_margin) %}{{ unclipped_log_loss(clip(true_margin, *true_margin_bounds())) }}{% endmacro %}


{% macro unclipped_log_loss(true_margin) -%}
    {{ '-ln(' ~ true_margin ~ ')' if setting('units') == 'probability' else 'ln(1 + exp(-' ~ true_margin ~ '))' }}
{%- endmacro %}


{% macro true_margin_bounds() %}
    {{ return(['1e-6', '0.999999e0'] if setting('units') == 'probability' else ['-13.815509557963773e0', '13.815509557963773e0']) }}
{% endmacro %}


{# Nearly every value takes the second branch, which spares it the clipping. #}
{% macro log_loss_reduction() -%}
    case
        when help = 0 then 0
        when margin_without between {{ true_margin_bounds() | join(' and ') }} then {{ unclipped_log_loss('margin_without') }} - loss
        else {{ log_loss('margin_without') }} - loss
    end
{%- endmacro %}
