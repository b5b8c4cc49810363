{# Everything that differs between engines. An adapter implements each macro as `<adapter>__<name>`,
   unless the default in shared.sql or trino.sql suits it. #}


{# Text and hashes #}

{# A literal that holds exactly this text, whatever characters it has. #}
{% macro text_literal(text) %}
    {{ return(adapter.dispatch('text_literal', 'feature_audit')(text | string)) }}
{% endmacro %}

{# Text that sorts by code point. #}
{% macro to_text(expression) %}
    {{ return(adapter.dispatch('to_text', 'feature_audit')(expression)) }}
{% endmacro %}

{# For text that may hold letters beyond ASCII. #}
{% macro lower_case(text) %}
    {{ return(adapter.dispatch('lower_case', 'feature_audit')(text)) }}
{% endmacro %}

{# The last characters of a text. #}
{% macro text_end(text, length) %}
    {{ return(adapter.dispatch('text_end', 'feature_audit')(text, length)) }}
{% endmacro %}

{% macro split_at_commas(text) %}
    {{ return(adapter.dispatch('split_at_commas', 'feature_audit')(text)) }}
{% endmacro %}

{# Whether the regular expression matches anywhere in the text. #}
{% macro regex_matches(text, pattern) %}
    {{ return(adapter.dispatch('regex_matches', 'feature_audit')(text, pattern)) }}
{% endmacro %}

{# Replaces every match. The replacement refers to groups as \1. #}
{% macro regex_replace(text, pattern, replacement) %}
    {{ return(adapter.dispatch('regex_replace', 'feature_audit')(text, pattern, replacement)) }}
{% endmacro %}

{# A fast 64-bit hash of a list of expressions, any of which may be NULL. #}
{% macro fast_hash(expressions) %}
    {{ return(adapter.dispatch('fast_hash', 'feature_audit')(expressions)) }}
{% endmacro %}

{# The same for the items of a list, in their order. #}
{% macro list_hash(list) %}
    {{ return(adapter.dispatch('list_hash', 'feature_audit')(list)) }}
{% endmacro %}

{# The first 32 bits of the text's MD5, as a number that is the same on every engine. #}
{% macro md5_prefix(text) %}
    {{ return(adapter.dispatch('md5_prefix', 'feature_audit')(text)) }}
{% endmacro %}


{# Numbers and time #}

{# Macros that take a type also know it as 'double'. #}
{% macro double_type() %}
    {{ return(adapter.dispatch('double_type', 'feature_audit')()) }}
{% endmacro %}

{# A number to about seven digits. #}
{% macro to_single(number) %}
    {{ return(adapter.dispatch('to_single', 'feature_audit')(number)) }}
{% endmacro %}

{# NULL for what cannot be read as a double, as utc_type(), or as a decimal that is whole. #}
{% macro try_cast(expression, type='double') %}
    {{ return(adapter.dispatch('try_cast', 'feature_audit')(expression, type)) }}
{% endmacro %}

{# Halves round away from 0. #}
{% macro rounded(number, decimals) %}
    {{ return(adapter.dispatch('rounded', 'feature_audit')(number, decimals)) }}
{% endmacro %}

{# exp() of any number, however far below 0. #}
{% macro exponential(number) %}
    {{ return(adapter.dispatch('exponential', 'feature_audit')(number)) }}
{% endmacro %}

{# False for NaN and the infinities, NULL for NULL. #}
{% macro is_finite(number) %}
    {{ return(adapter.dispatch('is_finite', 'feature_audit')(number)) }}
{% endmacro %}

{% macro is_nan(number) %}
    {{ return(adapter.dispatch('is_nan', 'feature_audit')(number)) }}
{% endmacro %}

{# The type of a timestamp without a zone, in microseconds where tables can hold them. All such values are in UTC. #}
{% macro utc_type() %}
    {{ return(adapter.dispatch('utc_type', 'feature_audit')()) }}
{% endmacro %}

{# For a date, or a timestamp without a zone. #}
{% macro plain_to_utc(time) %}
    {{ return(adapter.dispatch('plain_to_utc', 'feature_audit')(time)) }}
{% endmacro %}

{% macro zoned_to_utc(zoned) %}
    {{ return(adapter.dispatch('zoned_to_utc', 'feature_audit')(zoned)) }}
{% endmacro %}

{% macro microseconds_to_utc(number) %}
    {{ return(adapter.dispatch('microseconds_to_utc', 'feature_audit')(number)) }}
{% endmacro %}

{# NULL where the text is unreadable or ambiguous. `format` is the user's own, or none. #}
{% macro text_to_utc(text, format) %}
    {{ return(adapter.dispatch('text_to_utc', 'feature_audit')(text, format)) }}
{% endmacro %}

{# A literal for 'YYYY-MM-DD hh:mm:ss' in UTC, to compare with a column of that kind so that partitions are pruned. #}
{% macro time_literal(text, kind='timestamp') %}
    {{ return(adapter.dispatch('time_literal', 'feature_audit')(text, kind)) }}
{% endmacro %}

{# Weeks start on Monday. #}
{% macro truncate_time(unit, time) %}
    {{ return(adapter.dispatch('truncate_time', 'feature_audit')(unit, time)) }}
{% endmacro %}


{# Lists #}

{# The type of a list as a field of a record. #}
{% macro list_type(item_type) %}
    {{ return(adapter.dispatch('list_type', 'feature_audit')(item_type)) }}
{% endmacro %}

{% macro list_of(items, type) %}
    {{ return(adapter.dispatch('list_of', 'feature_audit')(items, type)) }}
{% endmacro %}

{% macro list_cast(list, type) %}
    {{ return(adapter.dispatch('list_cast', 'feature_audit')(list, type)) }}
{% endmacro %}

{% macro list_length(list) %}
    {{ return(adapter.dispatch('list_length', 'feature_audit')(list)) }}
{% endmacro %}

{# The item at a position that counts from 1, or NULL. #}
{% macro list_item(list, position) %}
    {{ return(adapter.dispatch('list_item', 'feature_audit')(list, position)) }}
{% endmacro %}

{# The position of an item, counting from 1, or NULL. #}
{% macro list_position(list, item) %}
    {{ return(adapter.dispatch('list_position', 'feature_audit')(list, item)) }}
{% endmacro %}

{# The positions of a list's items: 1, 2, 3 and so on. The list is not empty. #}
{% macro list_places(list) %}
    {{ return(adapter.dispatch('list_places', 'feature_audit')(list)) }}
{% endmacro %}

{# Whether a list holds all the items of another. #}
{% macro list_has_all(list, other) %}
    {{ return(adapter.dispatch('list_has_all', 'feature_audit')(list, other)) }}
{% endmacro %}

{# A NULL list counts as empty. #}
{% macro list_concat(first, second) %}
    {{ return(adapter.dispatch('list_concat', 'feature_audit')(first, second)) }}
{% endmacro %}

{# Cuts a list to this length, or pads it with NULL. #}
{% macro list_resize(list, length) %}
    {{ return(adapter.dispatch('list_resize', 'feature_audit')(list, length)) }}
{% endmacro %}

{# Skips NULL items, and is NULL where there are no others. #}
{% macro list_sum(list) %}
    {{ return(adapter.dispatch('list_sum', 'feature_audit')(list)) }}
{% endmacro %}

{# The number of items that are not NULL. #}
{% macro list_count(list) %}
    {{ return(adapter.dispatch('list_count', 'feature_audit')(list)) }}
{% endmacro %}

{# Of a list without NULL. #}
{% macro list_max(list) %}
    {{ return(adapter.dispatch('list_max', 'feature_audit')(list)) }}
{% endmacro %}

{% macro list_min(list) %}
    {{ return(adapter.dispatch('list_min', 'feature_audit')(list)) }}
{% endmacro %}

{# Each item of the first list less the item in its place in the second. #}
{% macro list_less(first, second) %}
    {{ return(adapter.dispatch('list_less', 'feature_audit')(first, second)) }}
{% endmacro %}

{# How many different items a list without NULLs has. #}
{% macro list_variety(list) %}
    {{ return(adapter.dispatch('list_variety', 'feature_audit')(list)) }}
{% endmacro %}

{% macro list_distinct(list) %}
    {{ return(adapter.dispatch('list_distinct', 'feature_audit')(list)) }}
{% endmacro %}

{# Whether a list of texts, none of them NULL, holds one twice. #}
{% macro has_repeats(list) %}
    {{ return(adapter.dispatch('has_repeats', 'feature_audit')(list)) }}
{% endmacro %}

{% macro list_sort(list) %}
    {{ return(adapter.dispatch('list_sort', 'feature_audit')(list)) }}
{% endmacro %}

{% macro list_join(list, separator) %}
    {{ return(adapter.dispatch('list_join', 'feature_audit')(list, separator)) }}
{% endmacro %}

{% macro list_transform(list, item, expression) %}
    {{ return(adapter.dispatch('list_transform', 'feature_audit')(list, item, expression)) }}
{% endmacro %}

{% macro list_filter(list, item, condition) %}
    {{ return(adapter.dispatch('list_filter', 'feature_audit')(list, item, condition)) }}
{% endmacro %}

{# Not every engine nests lists. One goes into another through as_item(), and comes out through inner_list(). #}
{% macro as_item(list) %}
    {{ return(adapter.dispatch('as_item', 'feature_audit')(list)) }}
{% endmacro %}

{% macro inner_list(item, type) %}
    {{ return(adapter.dispatch('inner_list', 'feature_audit')(item, type)) }}
{% endmacro %}

{# The items of all inner lists, in order. #}
{% macro list_flatten(lists, type) %}
    {{ return(adapter.dispatch('list_flatten', 'feature_audit')(lists, type)) }}
{% endmacro %}

{% macro map_keys(map) %}
    {{ return(adapter.dispatch('map_keys', 'feature_audit')(map)) }}
{% endmacro %}

{% macro map_values(map) %}
    {{ return(adapter.dispatch('map_values', 'feature_audit')(map)) }}
{% endmacro %}

{# Pairs up two lists as records with the fields `name` (text) and `amount` (of `type`). #}
{% macro list_entries(names, amounts, type='double') %}
    {{ return(adapter.dispatch('list_entries', 'feature_audit')(names, amounts, type)) }}
{% endmacro %}

{# A record from a mapping of field name to [expression, type]. #}
{% macro record_of(fields) %}
    {{ return(adapter.dispatch('record_of', 'feature_audit')(fields)) }}
{% endmacro %}

{# Reads `record.name` from such a record. Its type is text unless one is given. #}
{% macro field(path, type=none) %}
    {{ return(adapter.dispatch('field', 'feature_audit')(path, type)) }}
{% endmacro %}

{# `select <columns>, <items> from <relation>`, one row per item of the longest list. `lists` maps an item's name to its list.
   An item named `term` is text, `amount` a number and `place` a position. #}
{% macro select_unnested(relation, columns, lists) %}
    {{ return(adapter.dispatch('select_unnested', 'feature_audit')(relation, columns, lists)) }}
{% endmacro %}

{#
    An aggregate: the `count` least sort keys that are not NULL, as records of `name` and `amount` (the key).
    Only rows where `is_wanted` are needed, so the others may be skipped.
#}
{% macro least_entries(name, sort_key, count, is_wanted='true') %}
    {{ return(adapter.dispatch('least_entries', 'feature_audit')(name, sort_key, count, is_wanted)) }}
{% endmacro %}

{# An aggregate: a list of values that are not NULL, in any order. One that repeats may be listed once. #}
{% macro distinct_items(item) %}
    {{ return(adapter.dispatch('distinct_items', 'feature_audit')(item)) }}
{% endmacro %}

{# An aggregate: the records of all such lists in the rows where `is_wanted`. #}
{% macro all_entries(entries, is_wanted) %}
    {{ return(adapter.dispatch('all_entries', 'feature_audit')(entries, is_wanted)) }}
{% endmacro %}

{# Aggregates of conditions, also over a window. They skip NULL. #}
{% macro any_true(condition) %}
    {{ return(adapter.dispatch('any_true', 'feature_audit')(condition)) }}
{% endmacro %}

{% macro all_true(condition) %}
    {{ return(adapter.dispatch('all_true', 'feature_audit')(condition)) }}
{% endmacro %}

{# An aggregate: a text or record in the row with the 'min' or 'max' key. Rows without a key are skipped. #}
{% macro value_at(end, value, key) %}
    {{ return(adapter.dispatch('value_at', 'feature_audit')(end, value, key)) }}
{% endmacro %}

{# An aggregate: whether the rows with the latest time differ in a whole number. Neither is NULL. #}
{% macro latest_differ(number, time) %}
    {{ return(adapter.dispatch('latest_differ', 'feature_audit')(number, time)) }}
{% endmacro %}

{# An aggregate: any one of a group's lists of texts. #}
{% macro any_list(list) %}
    {{ return(adapter.dispatch('any_list', 'feature_audit')(list)) }}
{% endmacro %}

{# An aggregate: any one of a group's values, which are all the same and never NULL. #}
{% macro same_value(value) %}
    {{ return(adapter.dispatch('same_value', 'feature_audit')(value)) }}
{% endmacro %}

{# An aggregate: a list of the `count` least texts that are not NULL. #}
{% macro least_texts(text, count) %}
    {{ return(adapter.dispatch('least_texts', 'feature_audit')(text, count)) }}
{% endmacro %}

{# `select <columns>, name, amount from <relation>`, one row per record of the list. #}
{% macro select_entries(relation, columns, list) %}
    {{ return(adapter.dispatch('select_entries', 'feature_audit')(relation, columns, list)) }}
{% endmacro %}

{# A CTE whose columns are costly, and that the next step uses several times. #}
{% macro computed_once(cte) %}
    {{ return(adapter.dispatch('computed_once', 'feature_audit')(cte)) }}
{% endmacro %}

{# A small relation to join to contributions, so that it is the side that the engine holds in memory. #}
{% macro as_lookup(relation) %}
    {{ return(adapter.dispatch('as_lookup', 'feature_audit')(relation)) }}
{% endmacro %}


{# The log's columns #}

{# The columns of anything that can follow `from`, as dicts of name, type and sql. #}
{% macro describe_columns(relation) %}
    {% set describe = adapter.dispatch('describe_columns', 'feature_audit') %}
    {{ return(asked_once('columns', describe, relation) if is_staging(relation) else describe(relation)) }}
{% endmacro %}

{# For the name of a table that is made of files: the SQL of a row's file, as `path` and `version`. Else none. #}
{% macro file_of_row(table) %}
    {% set is_query = (table | string).startswith(('(', '__dbt__cte__')) %}
    {{ return(none if is_query else adapter.dispatch('file_of_row', 'feature_audit')(table | string)) }}
{% endmacro %}

{# The same for the fields of a record, or of the records in a list. `sql` is the quoted field name. #}
{% macro describe_fields(relation, column) %}
    {{ return(adapter.dispatch('describe_fields', 'feature_audit')(relation, column)) }}
{% endmacro %}

{# One of those fields of a record in the log. #}
{% macro logged_field(record, field) %}
    {{ return(adapter.dispatch('logged_field', 'feature_audit')(record, field)) }}
{% endmacro %}

{# One of: map, record, record_list, list, boolean, integer, number, date, timestamp, zoned, text. #}
{% macro type_kind(type) %}
    {{ return(adapter.dispatch('type_kind', 'feature_audit')(type)) }}
{% endmacro %}

{# The kind of a list's items, or of a map's values. #}
{% macro item_kind(type) %}
    {{ return(type_kind(adapter.dispatch('item_type', 'feature_audit')(type))) }}
{% endmacro %}

{# Whether the type is text, or has text anywhere inside it. #}
{% macro holds_text(type) %}
    {{ return(adapter.dispatch('holds_text', 'feature_audit')(type)) }}
{% endmacro %}

{# The text at a path of keys and positions inside a record, list or JSON column. #}
{% macro text_at_path(column, steps) %}
    {{ return(adapter.dispatch('text_at_path', 'feature_audit')(column, steps)) }}
{% endmacro %}

{# False where a native map is known to hold each key once. No engine checks that when it reads Parquet. #}
{% macro keys_may_repeat(map, column, source) %}
    {{ return(adapter.dispatch('keys_may_repeat', 'feature_audit')(map, column, source)) }}
{% endmacro %}

{# The column as a `kind` of map or list, of numbers or of an `item_kind` of map or list of them. Else none. #}
{% macro as_collection(source, column) %}
    {{ return(adapter.dispatch('as_collection', 'feature_audit')(source, column)) }}
{% endmacro %}

{# The column, or where it is JSON text with more in it than names and numbers, that text as records and lists. #}
{% macro as_nested(source, column) %}
    {{ return(adapter.dispatch('as_nested', 'feature_audit')(source, column)) }}
{% endmacro %}

{# Selects `*`, and a map held as text in `column` as the lists `<column>_names` and `<column>_items`: NULL if unreadable. #}
{% macro select_text_entries(relation, column) %}
    {{ return(adapter.dispatch('select_text_entries', 'feature_audit')(relation, column)) }}
{% endmacro %}


{# Storage #}

{# The SQL of a view as the engine stored it. #}
{% macro view_definition(view) %}
    {{ return(asked_once('definition', adapter.dispatch('view_definition', 'feature_audit'), view) if is_reading() else '') }}
{% endmacro %}

{# Up to this many rows, reading a relation's contributions on every run costs next to nothing. #}
{% macro checksummed_rows() %}
    {{ return(adapter.dispatch('checksummed_rows', 'feature_audit')()) }}
{% endmacro %}

{# How many times as much as one machine an engine scans in one statement. #}
{% macro chunk_scale() %}
    {{ return(adapter.dispatch('chunk_scale', 'feature_audit')()) }}
{% endmacro %}

{# Model config for a table that grows and shrinks by whole values of `key`. #}
{% macro batch_storage(key) %}
    {{ return(adapter.dispatch('batch_storage', 'feature_audit')(key)) }}
{% endmacro %}

{% macro create_batched_table(relation, key, query) %}
    {{ return(adapter.dispatch('create_batched_table', 'feature_audit')(relation, key, query)) }}
{% endmacro %}

{# Runs its own statements. #}
{% macro delete_batches(relation, key, values) %}
    {{ return(adapter.dispatch('delete_batches', 'feature_audit')(relation, key, values)) }}
{% endmacro %}

{# What to send before a query that a macro makes. #}
{% macro before_query() %}
    {{ return(adapter.dispatch('before_query', 'feature_audit')()) }}
{% endmacro %}

{# Makes what a `dbt run-operation` has written last. #}
{% macro commit_operation() %}
    {{ return(adapter.dispatch('commit_operation', 'feature_audit')()) }}
{% endmacro %}

{# The most characters that a column's name may have. #}
{% macro longest_name() %}
    {{ return(adapter.dispatch('longest_name', 'feature_audit')()) }}
{% endmacro %}


{# Examples of what users write, for check_warehouse() #}

{# A map from text to number, as a log would hold it. #}
{% macro map_literal(numbers) %}
    {{ return(adapter.dispatch('map_literal', 'feature_audit')(numbers)) }}
{% endmacro %}

{# A list of one record, whose `feature` is a and whose `shap` is 1.5. #}
{% macro record_list_literal() %}
    {{ return(adapter.dispatch('record_list_literal', 'feature_audit')()) }}
{% endmacro %}

{# The timestamp_format of 31/12/2026 23:59. #}
{% macro day_first_format() %}
    {{ return(adapter.dispatch('day_first_format', 'feature_audit')()) }}
{% endmacro %}
