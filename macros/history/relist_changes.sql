{#
    Compares a large relation with the deliveries that the last run listed. Gives a table of those that are `still_valid`,
    and the condition on `log_rows` that finds the slices `to_list`. Or none, if all must be listed again.
#}
{% macro relist_changes(log_rows, listing_version, by_table_file) %}
    {# Labels that are kept apart change no file of the log. #}
    {% set compare = slices_by_files if by_table_file and not has_labels_apart() else slices_by_columns %}
    {% set slices = compare(log_rows, "listing_version = '" ~ listing_version ~ "'") if is_reusable(this, 'table_file') %}
    {% if not slices or not slices | rejectattr(1) | list %}
        {{ return(none) }}
    {% endif %}

    {# Some adapters drop a table before they build it again, so the rows are copied. #}
    {% set copy = table_beside(this, '__valid') %}
    {% do drop_relation_if_exists(load_relation(copy)) %}
    {% do run_query(get_create_table_as_sql(
        false, copy, 'select * from ' ~ this ~ ' where not coalesce(' ~ time_within('slice_start', slices) ~ ', false)'
    )) %}
    {% do adapter.cache_added(copy) %}
    {{ return({'still_valid': copy, 'to_list': log_within(log_rows, slices)}) }}
{% endmacro %}


{#
    Each [slice_start, is_changed], in order and with NULL first. Or nothing, if no slice is known to be unchanged.
    It reads the time in new files, and no column of the others.
#}
{% macro slices_by_files(log_rows, is_current) %}
    {% set compared %}
        select
            case when listed.table_file is null then logged.table_file end as new_file,
            listed.slice_start,
            {{ any_true('logged.table_file is null') }} as has_lost_a_file
        from (
            select table_file, {{ to_text('table_file_version') }} as table_file_version, count(*) as row_count
            from {{ log_rows }}
            group by table_file, table_file_version
        ) as logged
        full outer join (
            -- Iceberg deletes rows and leaves their file, which only the count shows.
            select table_file, table_file_version, slice_start, sum(row_count) over (partition by table_file) as row_count
            from {{ this }}
            where {{ is_current }} and table_file is not null
        ) as listed on {{ same_keys('logged', 'listed', ['table_file', 'table_file_version', 'row_count']) }}
        group by 1, 2
    {% endset %}
    {% set new_files, slices = [], {} %}
    {% for new_file, slice_start, has_lost_a_file in query_rows(compared) %}
        {% do slices.update({slice_start: has_lost_a_file}) if new_file is none else new_files.append(new_file) %}
    {% endfor %}
    {% do return([]) if false not in slices.values() %}

    {% for paths in new_files | batch(1000) %}
        {% set found = query_rows(
            'select distinct table_file, slice_start from ' ~ log_rows ~ ' where table_file in (' ~ text_literals(paths) | join(', ') ~ ')'
        ) %}
        {# A compaction has just moved some rows, to a file that is not known yet. #}
        {% do return([]) if found | map('first') | unique(case_sensitive=true) | list | length < paths | length %}
        {% for _, slice_start in found %}
            {% do slices.update({slice_start: true}) %}
        {% endfor %}
    {% endfor %}
    {{ return(slices.items() | selectattr(0, 'none') | list + slices.items() | rejectattr(0, 'none') | sort) }}
{% endmacro %}


{# The same from the time, loaded_at and label of every row. #}
{% macro slices_by_columns(log_rows, is_current) %}
    {% set listed %}
        select slice_start, sum(row_count) as row_count, sum(change_digest) as change_digest
        from {{ this }}
        group by slice_start
        having {{ all_true("stamp = 'loaded_at' and " ~ is_current) }}
    {% endset %}
    {% set compared %}
        select
            coalesce(logged.slice_start, earlier.slice_start),
            not coalesce(logged.row_count = listed.row_count and logged.change_digest = listed.change_digest, false)
        from (select slice_start, count(*) as row_count, {{ change_digest() }} as change_digest from {{ log_rows }} group by slice_start) as logged
        full outer join (select distinct slice_start from {{ this }}) as earlier on {{ same_keys('logged', 'earlier', ['slice_start']) }}
        left join ({{ listed }}) as listed on {{ same_keys('logged', 'listed', ['slice_start']) }}
        order by 1 nulls first
    {% endset %}
    {{ return(query_rows(compared) if query_rows(listed ~ ' limit 1') else []) }}
{% endmacro %}


{# What shows that a slice of a large relation has changed. Labels count, since they are often filled in without a new loaded_at. #}
{% macro change_digest() %}
    {% set joined = ['prediction_id', 'late_label', 'label_problem', 'probability', 'logged_prediction'] if has_labels_apart() else [] %}
    {{ return(sum_of_hashes(['loaded_at', 'logged_type', 'logged_label'] + joined)) }}
{% endmacro %}
