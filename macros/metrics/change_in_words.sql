{# What a row's `statistic` did, from `value_before` to `value_after`. #}
{% macro change_in_words(row) -%}
    {%- set before, after = row ~ '.value_before', row ~ '.value_after' -%}
    {%- set ratio, step = after ~ ' / ' ~ before, 'abs(' ~ after ~ ' - ' ~ before ~ ') + 1e-100' -%}
    {%- set share = rounded_text('100 * ' ~ after, 0) ~ " || '% of rows'" -%}
    case {{ row }}.statistic
        when 'missing_share' then 'it is missing in ' || {{ share }} || ', from ' || {{ rounded_text('100 * ' ~ before, 0) }} || '%'
        when 'stuck_share' then 'it is stuck at ' || {{ row }}.named_value || ' in ' || {{ share }}
        when 'new_value_share' then 'a new value, ' || {{ row }}.named_value || ', holds ' || {{ share }}
        when 'value_size' then 'its values are ' || {{ number_text(ratio, '10 * ' ~ ratio) }} || ' times their usual size'
        when 'value_mean' then 'its mean value went from ' || {{ number_text(before, step) }} || ' to ' || {{ number_text(after, step) }}
        else 'its ' || case {{ row }}.statistic
            when 'mean' then 'mean contribution'
            when 'size' then 'mean absolute contribution'
            when 'deviation' then 'standard deviation'
            when 'correlation' then 'correlation with the rest of the model'
            when 'balanced_score' then '{{ 'balanced score' if task().has_classes else 'saving in absolute error' }}'
            when 'label_correlation' then 'correlation with the label'
        end || ' went from ' || {{ rounded_text(before) }} || ' to ' || {{ rounded_text(after) }}
    end
{%- endmacro %}


{# A raw value for a message: a category in quotes, or else a number. #}
{% macro value_text(category, number) -%}
    coalesce('"' || {{ category }} || '"', {{ number_text(number, 'coalesce(nullif(abs(' ~ number ~ '), 0) / 1e2, 1)') }})
{%- endmacro %}
