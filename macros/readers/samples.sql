{# What names and types leave open, and the log's first rows settle. #}

{% macro sample_of(source) %}(select * from {{ source.relation }} limit 1000) as sample_rows{% endmacro %}


{# CTEs that end in `summed`: the first rows, each with its `probability`, `names`, `amounts` and their `total`. #}
{% macro summed_sample(layout, shape) -%}
    shaped as (
        select
            {% for name, expression in shape.columns.items() %}{{ expression }} as {{ name }}, {% endfor %}
            {{ read_number(layout.roles.probability) }} as probability
        from {{ sample_of(layout.source) }}
    ),
    listed as (select probability, {{ shape.names }} as names, {{ shape_amounts(shape) }} as amounts from shaped),
    summed as (select *, {{ list_sum('amounts') }} as total from listed)
{%- endmacro %}


{# Name → what its values are like, and by how much the rows' sums miss their margins. #}
{% macro profile_values(layout, shape) %}
    {% set query %}
        with {{ summed_sample(layout, shape) }}
        select
            term, count(*), count(distinct {{ rounded('amount', 5) }}), min(amount), max(amount), {{ all_true('amount = floor(amount)') }},
            max(case when {{ is_finite('total + probability') }} then abs(
                {{ 'total' if setting('units') == 'probability' else '1 / (1 + ' ~ exponential('least(-total, 50)') ~ ')' }} - probability
            ) end)
        from ({{ select_unnested('summed', ['probability', 'total'], {'term': 'names', 'amount': 'amounts'}) }}) as unnested
        where {{ is_finite('amount') }}
        group by term
    {% endset %}
    {% set profiles = {} %}
    {% for name, count, distinct_count, least, greatest, is_whole, miss in query_rows(query) %}
        {% do profiles.update({name: {
            'count': count, 'distinct_count': distinct_count, 'least': least, 'greatest': greatest, 'is_whole': is_whole,
            'is_zero': least == greatest == 0, 'is_constant': count >= 3 and greatest - least < 1e-5,
            'is_steady': count >= 3 and greatest - least < [1e-5, least | abs / 10 if count >= 10 else 0] | max,
            'adds_up': miss is not none and miss < 0.01,
        }}) %}
    {% endfor %}
    {{ return(profiles) }}
{% endmacro %}


{# The share of the margin's variance that the rows' sums leave unexplained. None where the rows cannot tell. #}
{% macro unexplained_share(layout, shape) %}
    {% set margin = 'probability' if setting('units') == 'probability' else 'ln(probability / (1 - probability))' %}
    {% set query %}
        with {{ summed_sample(layout, shape) }}
        select 1 - power(covar_pop(total, {{ margin }}), 2) / nullif(var_pop(total) * var_pop({{ margin }}), 0)
        from summed
        where abs(total) < 1e100 and probability between 0.001 and 0.999
        having count(*) >= 20
    {% endset %}
    {{ return(query_column(query) | first | default(none)) }}
{% endmacro %}


{#
    Contributions that add up to the margin put the predicted classes in order. These are the names without which
    they do so, and with which at least five predictions of each class are out of order.
#}
{% macro find_spoilers_of_order(layout, shape) %}
    {% set type = 'upper(' ~ read_text(layout.roles.type) ~ ')' %}
    {% set direction = {'positive_class': 1, 'negative_class': -1}.get(setting('sign'), 0) %}
    {% set query %}
        with shaped as (
            select
                {% for name, expression in shape.columns.items() %}{{ expression }} as {{ name }}, {% endfor %}
                coalesce({{ read_number(layout.bias_columns | first) }}, 0) as base_value,
                case
                    when {{ type }} in ('TP', 'FP', 'TN', 'FN') then {{ type }} in ('TP', 'FP')
                    else {{ class_is_positive('(' ~ read_class(layout.roles.prediction) ~ ')') }}
                end as is_high
            from {{ sample_of(layout.source) }}
        ),
        listed as (select is_high, base_value, {{ shape.names }} as names, {{ shape_amounts(shape) }} as amounts from shaped),
        summed as (select *, {{ direction }} * (base_value + {{ list_sum('amounts') }}) as total from listed),
        bounded as (
            select *, min(case when is_high then total end) over () as low, max(case when not is_high then total end) over () as high
            from summed
            where {{ is_finite('total') }}
        ),
        others as (
            select *, total - {{ direction }} * coalesce(amount, 0) as rest
            from ({{ select_unnested('bounded', ['is_high', 'total', 'low', 'high'], {'term': 'names', 'amount': 'amounts'}) }}) as unnested
        )
        select term
        from others
        group by term
        having count(case when is_high and total < high then 1 end) >= 5 and count(case when not is_high and total > low then 1 end) >= 5
            and max(case when not is_high then rest end) - min(case when is_high then rest end) < max(high - low) / 10
    {% endset %}
    {{ return(query_column(query)) }}
{% endmacro %}


{# A `type` column without one outcome in it is a raw feature. #}
{% macro holds_other_types(source, column) %}
    {% set types = query_column('select distinct upper(' ~ read_text(column) ~ ') from ' ~ sample_of(source)) | select | list %}
    {{ return(types and not types | select('in', ['TP', 'FP', 'TN', 'FN', 'PENDING', 'NAN', 'NULL', 'NONE', 'NA', 'N/A', '\\N']) | list) }}
{% endmacro %}


{# Dates such as 13/03/2026 are put in ISO order, if all that show their order show the same one. #}
{% macro with_dates_in_order(source, column) %}
    {% set text, date = read_text(column), '^(\\d\\d?)[-/](\\d\\d?)[-/](\\d{4})' %}
    {% if column.kind != 'text' or setting('timestamp_format') is not none
        or not query_rows('select 1 from ' ~ sample_of(source) ~ ' where ' ~ regex_matches(text, date) ~ ' limit 1') %}
        {{ return(column) }}
    {% endif %}
    {% set over_12 = '(1[3-9]|2\\d|3[01])[-/]' %}
    {% set day_first, month_first = query_rows(
        'select ' ~ any_true(regex_matches(text, '^' ~ over_12)) ~ ', ' ~ any_true(regex_matches(text, '^\\d\\d?[-/]' ~ over_12))
        ~ ' from '
        ~ source.relation
    )[0] %}
    {% set in_order = regex_replace(text, date, '\\3-\\2-\\1' if day_first else '\\3-\\1-\\2') %}
    {{ return(column if day_first == month_first else dict(column, sql=in_order)) }}
{% endmacro %}
