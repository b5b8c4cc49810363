{{ config(materialized='ephemeral') }}

{%- set gathered_rows = ref('stg_feature_audit__gathered_rows') %}
{%- set repeated_ids = ref('stg_feature_audit__repeats') %}
{%- set has_repeats = query_rows('select 1 from ' ~ repeated_ids ~ ' where prediction_id is not null limit 1') | length %}
{%- set raw_values = value_columns(gathered_rows) %}
{%- set equally_late = 'partition by ' ~ identity_columns() | join(', ') ~ ', logged_time, slice_start, is_latest' %}
{%- set name, amount = field('e.name'), field('e.amount', 'double') %}
{%- set row %}
    source_file, prediction_id, model_name, model_version, dataset, segment, logged_time, slice_start, period_start,
    logged_type, logged_label, logged_prediction, late_label, probability, weight, base_value, base_value_column,
    feature_names, feature_contributions, unreadable_cell, label_problem, contribution_problem
    {%- for column in raw_values + class_columns(gathered_rows) %}, {{ column }}{% endfor %}
{%- endset %}

-- Where no id repeats, the constant lets the engine leave out the second read of the log.
with repeated_ids as (

    select * from {{ repeated_ids }}
    where prediction_id is not null and 1 = {{ has_repeats }}

),

single_rows as (

    select log_rows.*
    from (select *, {{ identity_hash() }} as identity_hash from {{ gathered_rows }}) as log_rows
    left join repeated_ids on log_rows.identity_hash = repeated_ids.identity_hash
    where repeated_ids.identity_hash is null

),

-- The content is equal for deliveries that say the same, in whatever order they list their features.
copies as (

    select
        log_rows.*,
        repeated_ids.has_differing_times,
        coalesce(log_rows.loaded_at = repeated_ids.latest_loaded_at, repeated_ids.latest_loaded_at is null) as is_latest,
        {{ fast_hash([
            'segment', 'logged_type', 'logged_label', 'logged_prediction', 'probability', 'coalesce(weight, 1)',
            'base_value', 'unreadable_cell', 'contribution_problem',
            list_hash(list_sort(list_transform(
                list_filter(list_entries('feature_names', 'feature_contributions'), 'e', amount ~ ' is not null'),
                'e', name ~ " || '=' || " ~ to_text(amount ~ ' + 0e0')
            ))),
        ] + class_contents(gathered_rows)) }} as content_hash
    from {{ gathered_rows }} as log_rows
    inner join repeated_ids on {{ same_keys('log_rows', 'repeated_ids', identity_columns()) }}

),

-- The times are in the window so that a filter on them can pass it.
compared as (

    select
        *,
        row_number() over ({{ equally_late }} order by {{ 'value_names is null,' if raw_values }} source_file) as copy_number,
        has_differing_times
        or min(content_hash) over ({{ equally_late }}) != max(content_hash) over ({{ equally_late }}) as is_contested
    from copies

)

select
    {{ row }},
    false as is_duplicate,
    false as is_contested
from single_rows

union all

select
    {{ row }},
    not is_latest or (copy_number > 1 and not is_contested) as is_duplicate,
    is_contested
from compared
