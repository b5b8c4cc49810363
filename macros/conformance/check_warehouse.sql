{#
    `dbt run-operation feature_audit.check_warehouse`: runs every macro of the dialect, and the SQL that the models rely
    on, over a built-in log of four predictions. It reads none of your tables, and drops what it makes.
#}
{% macro check_warehouse() %}
    {% do feature_audit.require_supported_adapter() %}
    {% set answers = [] %}
    {% for title, (rows, cases) in feature_audit.conformance_cases().items() %}
        {% do log('feature_audit: checking ' ~ title, info=true) %}
        {% do answers.extend(feature_audit.conformance_answers(rows, cases)) %}
    {% endfor %}
    {% do log('feature_audit: checking storage', info=true) %}
    {% do answers.extend(feature_audit.storage_answers()) %}

    {% set wrong = [] %}
    {% for name, found, expected in answers %}
        {% set is_close = found is number and expected is number and (found | float - expected) | abs <= 1e-9 * (expected | abs) %}
        {% do wrong.append(name ~ ' gives ' ~ found ~ ', not ' ~ expected) if not is_close and found != expected %}
    {% endfor %}
    {% do feature_audit.refuse(
        'this ' ~ target.type ~ ' warehouse fails ' ~ wrong | length ~ ' of ' ~ answers | length ~ ' checks, so do not trust an audit '
        ~ 'on it. Please report this message.\n- ' ~ wrong | join('\n- ')
    ) if wrong %}
    {% do log('feature_audit: all ' ~ answers | length ~ ' checks pass on this ' ~ target.type ~ ' warehouse.', info=true) %}
{% endmacro %}


{# Each case is [name, SQL over `rows`, expected], and gets what one query found in place of its SQL. #}
{% macro conformance_answers(rows, cases) %}
    {% set query %}
        with {{ conformance_log() }}
        select {% for case in cases %}{{ case[1] }} as answer_{{ loop.index }}{{ ', ' if not loop.last }}{% endfor %}
        from {{ rows }}
    {% endset %}
    {% set answers = [] %}
    {% for found in query_rows(query)[0] %}
        {% set name, _, expected = cases[loop.index0] %}
        {% do answers.append([name, found.isoformat(' ') if found.isoformat is defined else found, expected]) %}
    {% endfor %}
    {{ return(answers) }}
{% endmacro %}


{# A failed statement cannot be caught, so what it left is dropped by the next check. #}
{% macro storage_answers() %}
    {% set table = api.Relation.create(target.get('database'), target.schema, 'feature_audit_check', type='table') %}
    {% set view = table.incorporate(path={'identifier': 'feature_audit_check_view'}, type='view') %}
    {% set has_schema = adapter.check_schema_exists(table.database, table.schema) %}
    {% do adapter.create_schema(table) if not has_schema %}
    {% for relation in [view, table] %}
        {% do drop_relation_if_exists(load_relation(relation)) %}
    {% endfor %}

    {% set entries = list_entries('names', 'amounts') %}
    {% do run_query(create_batched_table(table, 'batch_id',
        'with ' ~ conformance_log() ~ ' select label, probability, predicted_at, amounts, ' ~ entries ~ ' as entries, '
        ~ map_literal({'a': 1.5}) ~ ' as logged_map, ' ~ record_list_literal() ~ ' as logged_records, '
        ~ to_text(text_literal('{"a": 1.5}')) ~ ' as logged_text, prediction_id as batch_id from predictions'
    )) %}
    {% do adapter.cache_added(table) %}
    {% do delete_batches(table, 'batch_id', ['p1', 'p3']) %}
    {% do run_query('create view ' ~ view ~ " as select *, 'telltale' as mark from " ~ table) %}

    {% set source, columns = {'relation': view}, {} %}
    {% for column in describe_columns(view) %}
        {% do columns.update({column.name: dict(column, kind=type_kind(column.type))}) %}
    {% endfor %}
    {% set map, records = as_nested(source, columns.logged_map), as_nested(source, columns.logged_records) %}
    {% set fields = describe_fields(view, records) %}
    {% set file = file_of_row(table) %}
    {% set answers = conformance_answers(table, [
        ['file_of_row', 'count(' ~ file.path ~ ' || ' ~ to_text(file.version) ~ ')', 2],
    ]) if file else [] %}
    {% set answers = answers + conformance_answers(view, [
        ['create_batched_table and delete_batches', "min(batch_id) || max(batch_id) || " ~ to_text('count(*)'), 'p2p42'],
        ['a stored list of records', 'sum(' ~ list_sum(list_transform('entries', 'e', field('e.amount', 'double'))) ~ ')', -0.75],
        ['logged_field', 'min(' ~ list_item(list_transform(records.sql, 'item', to_text(logged_field('item', fields[0]))), 1) ~ ')', 'a'],
        ['keys_may_repeat', 'count(' ~ keys_may_repeat(map.sql, map, source) ~ ')', 2],
    ]) + [
        ['describe_columns and type_kind', columns.values() | map(attribute='kind') | list | first, 'integer'],
        ['type_kind', [columns.probability.kind, columns.predicted_at.kind, columns.logged_text.kind], ['number', 'timestamp', 'text']],
        ['as_nested', [map.kind, records.kind], ['map', 'record_list']],
        ['as_collection', as_collection(source, columns.amounts).kind, 'list'],
        ['item_kind', item_kind(columns.amounts.type) in ['number', 'text'], true],
        ['describe_fields', fields | map(attribute='name') | list, ['feature', 'shap']],
        ['holds_text', [holds_text(fields[0].type), holds_text(fields[1].type)], [true, false]],
        ['file_of_row of a view', file_of_row(view), none],
        ['view_definition', 'telltale' in view_definition(view), true],
    ] %}

    {% for relation in [view, table] %}
        {% do drop_relation(relation) %}
    {% endfor %}
    {% do adapter.drop_schema(table) if not has_schema %}
    {% do commit_operation() %}
    {{ return(answers) }}
{% endmacro %}
