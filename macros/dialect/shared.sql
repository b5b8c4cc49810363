{# The parts of interface.sql that at least two engines spell alike. #}

{% macro default__regex_replace(text, pattern, replacement) -%}
    regexp_replace({{ text }}, {{ text_literal(pattern) }}, {{ text_literal(replacement.replace('\\', '$')) }})
{%- endmacro %}

{% macro default__to_text(expression) %}cast({{ expression }} as {{ dbt.type_string() }}){% endmacro %}

{% macro default__lower_case(text) %}lower({{ text }}){% endmacro %}

{% macro default__text_end(text, length) %}substr({{ text }}, -{{ length }}){% endmacro %}

{% macro default__split_at_commas(text) %}split({{ text }}, ','){% endmacro %}

{% macro default__double_type() %}double{% endmacro %}

{% macro default__to_single(number) %}cast({{ number }} as real){% endmacro %}

{% macro default__try_cast(expression, type) %}try_cast({{ expression }} as {{ type }}){% endmacro %}

{% macro default__rounded(number, decimals) %}round({{ number }}, {{ decimals }}){% endmacro %}

{% macro default__exponential(number) %}exp({{ number }}){% endmacro %}

{% macro default__plain_to_utc(time) %}cast({{ time }} as {{ utc_type() }}){% endmacro %}

{% macro default__is_nan(number) %}isnan({{ number }}){% endmacro %}

{% macro default__list_length(list) %}cardinality({{ list }}){% endmacro %}

{% macro default__list_position(list, item) %}cast(nullif(array_position({{ list }}, {{ item }}), 0) as integer){% endmacro %}

{% macro default__list_places(list) %}sequence(1, cardinality({{ list }})){% endmacro %}

{% macro default__list_has_all(list, other) %}(cardinality(array_except({{ other }}, {{ list }})) = 0){% endmacro %}

{% macro default__list_sum(list) -%}
    reduce({{ list }}, cast(null as double), (total, term) -> coalesce(total + term, total, term), total -> total)
{%- endmacro %}

{% macro default__list_count(list) %}{{ list_length(list_filter(list, 'counted', 'counted is not null')) }}{% endmacro %}

{% macro default__list_max(list) %}array_max({{ list }}){% endmacro %}

{% macro default__list_min(list) %}array_min({{ list }}){% endmacro %}

{% macro default__list_less(first, second) %}zip_with({{ first }}, {{ second }}, (whole, taken) -> whole - taken){% endmacro %}

{% macro default__list_distinct(list) %}array_distinct({{ list }}){% endmacro %}

{% macro default__list_variety(list) %}{{ list_length(list_distinct(list)) }}{% endmacro %}

{% macro default__has_repeats(list) %}{{ list_variety(list) }} < {{ list_length(list) }}{% endmacro %}

{% macro default__list_sort(list) %}array_sort({{ list }}){% endmacro %}

{% macro default__list_join(list, separator) %}array_join({{ list }}, {{ text_literal(separator) }}){% endmacro %}

{% macro default__list_transform(list, item, expression) %}transform({{ list }}, {{ item }} -> {{ expression }}){% endmacro %}

{% macro default__list_filter(list, item, condition) %}filter({{ list }}, {{ item }} -> {{ condition }}){% endmacro %}

{% macro default__list_entries(names, amounts, type) -%}
    zip_with({{ names }}, {{ amounts }}, (zipped_name, zipped_amount) -> {{ record_of({
        'name': ['zipped_name', dbt.type_string()], 'amount': ['zipped_amount', type],
    }) }})
{%- endmacro %}

{% macro default__as_item(list) %}{{ list }}{% endmacro %}

{% macro default__inner_list(item, type) %}{{ item }}{% endmacro %}

{% macro default__list_flatten(lists, type) %}flatten({{ lists }}){% endmacro %}

{% macro default__map_keys(map) %}map_keys({{ map }}){% endmacro %}

{% macro default__map_values(map) %}map_values({{ map }}){% endmacro %}

{% macro default__field(path, type) %}{{ path }}{% endmacro %}

{% macro default__distinct_items(item) %}array_agg({{ item }}){% endmacro %}

{% macro default__all_entries(entries, is_wanted) -%}
    flatten(array_agg({{ entries }}) filter (where {{ is_wanted }} and {{ entries }} is not null))
{%- endmacro %}

{% macro default__any_true(condition) %}bool_or({{ condition }}){% endmacro %}

{% macro default__all_true(condition) %}bool_and({{ condition }}){% endmacro %}

{% macro default__value_at(end, value, key) %}{{ end }}_by({{ value }}, {{ key }}){% endmacro %}

{# Ordered by time and then by number, the latest rows are alike if both ends of that order are. #}
{% macro default__latest_differ(number, time) -%}
    {%- for sign in ['', '-'] -%}
        {{ sign }}(max({{ record_of({'loaded': [time, utc_type()], 'content': [sign ~ number, 'double']}) }})).content
        {{- ' != ' if loop.first }}
    {%- endfor -%}
{%- endmacro %}

{% macro default__any_list(list) %}any_value({{ list }}){% endmacro %}

{% macro default__computed_once(cte) %}{{ cte }}{% endmacro %}

{% macro default__as_lookup(relation) %}{{ relation }}{% endmacro %}

{% macro default__text_at_path(column, steps) %}
    {% do refuse('a dotted path in feature_audit_columns works on DuckDB only. Select that field in a view.') %}
{% endmacro %}

{% macro is_staging(relation) %}{{ return(relation is not string and relation.identifier.startswith('stg_feature_audit__')) }}{% endmacro %}

{% macro default__file_of_row(table) %}{{ return(none) }}{% endmacro %}

{% macro default__logged_field(record, field) %}{{ record }}.{{ field.sql }}{% endmacro %}

{% macro default__keys_may_repeat(map, column, source) %}true{% endmacro %}

{% macro default__item_type(type) %}
    {{ return(modules.re.sub('(?s)^(?:array[(<]|map[(<]\\w+(?:\\(.*?\\))?, ?)(.*)[)>]$', '\\1', type)) }}
{% endmacro %}

{% macro default__holds_text(type) %}{{ return(modules.re.search('(?i)char|string', type) is not none) }}{% endmacro %}

{% macro default__as_nested(source, column) %}{{ return(column) }}{% endmacro %}

{% macro default__as_collection(source, column) %}
    {% set kind, type = type_kind(column.type), column.type | lower %}
    {% set kinds = ['map'] * type.count('map') + ['list'] * (type.count('array') + type.count('[')) %}
    {% if kind not in kinds or kinds | length > 2 or 'struct' in type or 'row' in type %}
        {{ return(none) }}
    {% endif %}
    {% do kinds.remove(kind) %}
    {{ return(dict(column, kind=kind, item_kind=kinds[0] if kinds else none)) }}
{% endmacro %}

{% macro default__list_hash(list) %}{{ fast_hash([list]) }}{% endmacro %}

{% macro default__same_value(value) %}any_value({{ value }}){% endmacro %}

{% macro default__least_texts(text, count) %}min({{ text }}, {{ count }}){% endmacro %}

{% macro default__checksummed_rows() %}{{ return(20000) }}{% endmacro %}

{% macro default__chunk_scale() %}{{ return(1000) }}{% endmacro %}

{% macro default__batch_storage(key) %}{{ return({}) }}{% endmacro %}

{% macro default__create_batched_table(relation, key, query) %}{{ get_create_table_as_sql(false, relation, query) }}{% endmacro %}

{% macro default__delete_batches(relation, key, values) %}
    {% do run_query('delete from ' ~ relation ~ ' where ' ~ key ~ ' in (' ~ text_literals(values) | join(', ') ~ ')') %}
{% endmacro %}

{% macro default__before_query() %}{% endmacro %}

{% macro default__commit_operation() %}{% endmacro %}

{% macro default__longest_name() %}{{ return(255) }}{% endmacro %}

{% macro default__map_literal(numbers) -%}
    {{ 'map_from_arrays' if target.type in ['spark', 'databricks'] else 'map' }}(
        {{- list_of(text_literals(numbers), dbt.type_string()) }}, {{ list_of(numbers.values() | list, 'double') -}}
    )
{%- endmacro %}

{% macro default__record_list_literal() -%}
    {{ list_transform(list_of(['1.5'], 'double'), 'item', record_of({'feature': ["'a'", dbt.type_string()], 'shap': ['item', 'double']})) }}
{%- endmacro %}


{% macro first_matching_kind(type, patterns) %}
    {% for kind, pattern in patterns if modules.re.match('(?s)(' ~ pattern ~ ')$', type) %}
        {{ return(kind) }}
    {% endfor %}
    {{ return('text') }}
{% endmacro %}


{# A date, perhaps with a time, up to where a zone would begin. #}
{% macro iso_time_pattern() %}{{ return('^\\d{4}-\\d\\d-\\d\\d([ T]\\d\\d?:\\d\\d(:\\d\\d(\\.\\d+)?)?)?') }}{% endmacro %}


{# One entry of a JSON object: its key, and its value with quotes or without. #}
{% macro json_entry_pattern() %}
    {{ return('\\s*"((?:[^"\\\\]|\\\\.)*)"\\s*:\\s*(?:"([^"]*)"|(\\[[^\\]]*\\]|[^,{}\\[\\]"\\s]+))\\s*(?:,|(?=\\}\\s*$))') }}
{% endmacro %}


{#
    Selects `*`, and `<column>_json`: the text, or where it is a map as Trino or Spark prints it, that map as JSON.
    A name may hold a separator or a comma, but not one after the other, which is how a value that is no number looks.
#}
{% macro select_as_json(relation, column) -%}
    {%- set inside -%}
        replace(replace(substr({{ column }}, 2, length({{ column }}) - 2), chr(92), chr(92) || chr(92)), '"', chr(92) || '"')
    {%- endset -%}
    {%- set entry = '([^=>]+?(?:[=>][^,]*?)??)(?:=| -> )(-?\\d[-+.\\dEe]*|NaN|-?Infinity|null|NULL)(, |$)' -%}
    select
        *,
        case
            when substr({{ column }}, 2, 1) = '"' or {{ regex_matches(column, '^[{]\\s*["}]|^[^{]|[^}]$') }} then {{ column }}
            else '{' || {{ regex_replace(inside, entry, '"\\1":"\\2"\\3') }} || '}'
        end as {{ column }}_json
    from {{ relation }}
{%- endmacro %}
