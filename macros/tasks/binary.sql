{#
    The binary task. Its classes are `positive` and `negative`. A margin is the model's output in the contributions'
    units. Inside a logarithm, probabilities stay 1e-6 from 0 and 1.
#}

{% macro outcomes() %}{{ return(['TP', 'FP', 'TN', 'FN']) }}{% endmacro %}


{# NULL while the true class is unknown. #}
{% macro outcome_of(true_class, predicted_class) -%}
    case {{ true_class }}
        when 'positive' then case when {{ predicted_class }} = 'positive' then 'TP' else 'FN' end
        when 'negative' then case when {{ predicted_class }} = 'positive' then 'FP' else 'TN' end
    end
{%- endmacro %}


{% macro class_of(is_positive) %}case {{ is_positive }} when true then 'positive' when false then 'negative' end{% endmacro %}

{# The factor between help and a value that points toward the positive class. Without a label the two are the same. #}
{% macro toward_truth(true_class) %}case when {{ true_class }} = 'negative' then -1e0 else 1e0 end{% endmacro %}


{% macro probability_to_margin(probability) -%}
    {%- if setting('units') == 'probability' -%}
        {{ probability }}
    {%- else -%}
        -ln(1 / {{ clip(probability, '1e-6', '0.999999e0') }} - 1)
    {%- endif -%}
{%- endmacro %}


{% macro margin_to_probability(margin) -%}
    {%- if setting('units') == 'probability' -%}
        {{ margin }}
    {%- else -%}
        1 / (1 + exp(-{{ clip(margin, '-5e2', '5e2') }}))
    {%- endif -%}
{%- endmacro %}


{#
    Taking away more help than this changes the decision. NULL where the logged one did not follow the margin.
    A margin on the threshold is positive. The nudge keeps it so, and keeps the distance from being 0.
#}
{% macro decisive_help(margin, threshold_margin, predicted_class, toward_truth) -%}
    {%- set above_threshold = '(' ~ margin ~ ' - ' ~ threshold_margin ~ ' + 1e-12)' -%}
    case when ({{ above_threshold }} > 0) = ({{ predicted_class }} = 'positive') then {{ toward_truth }} * {{ above_threshold }} end
{%- endmacro %}


{# The margin as seen from the true class: higher is better. `toward_truth` is 1 for positives and -1 for negatives. #}
{% macro true_class_margin(margin, toward_truth) -%}
    {%- if setting('units') == 'probability' -%}
        (1 - {{ toward_truth }}) / 2 + {{ toward_truth }} * {{ margin }}
    {%- else -%}
        {{ toward_truth }} * {{ margin }}
    {%- endif -%}
{%- endmacro %}


{% macro true_margin_bounds() %}
    {{ return(['1e-6', '0.999999e0'] if setting('units') == 'probability' else ['-13.815509557963773e0', '13.815509557963773e0']) }}
{% endmacro %}


{% macro needs_no_clipping(true_margin) %}{{ true_margin }} between {{ true_margin_bounds() | join(' and ') }}{% endmacro %}


{% macro unclipped_log_loss(true_margin) -%}
    {{ '-ln(' ~ true_margin ~ ')' if setting('units') == 'probability' else 'ln(1 + exp(-' ~ true_margin ~ '))' }}
{%- endmacro %}


{% macro log_loss(true_margin) %}{{ unclipped_log_loss(clip(true_margin, *true_margin_bounds())) }}{% endmacro %}
