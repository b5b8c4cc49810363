{{ materialized_as('view') }}

{%- set log = ref('base_feature_audit__log') %}
{%- set labels = ref('base_feature_audit__labels') %}
{%- set layout = log_layout(log, labels) %}
{%- set columns = layout.roles %}
{%- set shape = contribution_shape(layout) %}
{%- set raw = value_shape(layout) %}
{%- set has_native_times = columns.predicted_at and columns.predicted_at.kind in ['timestamp', 'zoned'] %}
{%- set table_file = ['table_file', 'table_file_version'] if layout.source.has_table_files else [] %}
{%- set class_remedy = '. With one for each of several classes, set feature_audit_task: multiclass' %}
{%- set biases = {} %}
{%- for column in layout.bias_columns %}{% do biases.update({'bias_' ~ loop.index: column}) %}{% endfor %}
{%- set cells = kept_cells(dict(columns, **biases), ['predicted_at', 'loaded_at', 'probability', 'weight'] + biases | list) %}

with typed as (

    select
        -- Puts the SQL that opens the log into the hash of this view, so that an edit there is scanned too.
        '{{ code_version([log]) }}' as source_version,
        feature_audit_file as source_file,
        {% for column in table_file -%}
            feature_audit_{{ column }} as {{ column }},
        {% endfor -%}
        {{ layout.source.damage }} as damage,
        {{ read_id(columns.prediction_id) }} as prediction_id,
        {{ read_key(columns.model_name) }} as model_name,
        {{ read_key(columns.model_version) }} as model_version,
        {{ read_key(columns.dataset) }} as dataset,
        {{ read_key(columns.segment) }} as segment,
        {{ read_time(columns.predicted_at) }} as predicted_at,
        {{ read_time(columns.loaded_at) }} as loaded_at,
        upper({{ read_text(columns.type) }}) as logged_type,
        {{ read_label(columns.label) }} as logged_label,
        {{ read_label(columns.prediction) }} as logged_prediction,
        {{ read_class(columns.explained_class) ~ ' as explained_class,' if task_name() == 'multiclass' }}
        {% for name, expression in dict(shape.columns, **(raw.columns if raw else {})).items() -%}
            {{ expression }} as {{ name }},
        {% endfor -%}
        {% for cell in cells.values() -%}
            {{ cell.source_sql }} as {{ cell.sql }},
        {% endfor -%}
        {% for name in biases -%}
            {{ read_number(biases[name]) }} as {{ name }},
        {% endfor -%}
        {{ read_number(columns.probability) }} as probability,
        {{ read_number(columns.weight) }} as weight
    from {{ log }}

),

-- A cell that holds something, but gave nothing, makes its row a bad one.
reviewed as (

    select
        *,
        coalesce(
            {% for name in biases -%}
                case when {{ is_finite(name) }} then {{ name }} end,
            {% endfor -%}
            null, {{ to_double('null') }}
        ) as base_value,
        coalesce(
            {% for name in biases -%}
                case when {{ is_finite(name) }} then {{ text_literal(biases[name].name) }} end,
            {% endfor -%}
            null, {{ to_text('null') }}
        ) as base_value_column,
        coalesce(
            {% for name in ['probability'] + biases | list -%}
                {{ unreadable_number(cells[name], name, class_remedy if task_name() != 'multiclass' else '') }},
            {% endfor -%}
            {{ unreadable_number(cells.weight, 'weight') }},
            {% if columns.weight and columns.weight.kind == 'text' -%}
                case
                    when {{ regex_matches(to_text('weight_cell'), '^[1-9]\\d{0,2},\\d{3}$') }}
                        then
                            'the comma in the weight "' || {{ to_text('weight_cell') }}
                            || '" is ambiguous. Write it with a point, or none'
                    when
                        {{ regex_matches(to_text('weight_cell'), '^[1-9]\\d{0,2}\\.\\d{3}$') }}
                        and {{ regex_matches(read_text(cells.probability), '^0,\\d+$') }}
                        then
                            'the point in the weight "' || {{ to_text('weight_cell') }}
                            || '" is ambiguous beside decimal commas. Write it without one'
                end,
            {% endif -%}
            {{ unreadable_time(cells.predicted_at, 'predicted_at') }},
            {{ unreadable_time(cells.loaded_at, 'loaded_at') }}
        ) as unreadable_cell
    from {{ computed_once('typed') }}

),

parsed as (

    {{ select_text_entries('reviewed', 'contribution_text') if layout.shape == 'text' else 'select * from reviewed' }}

),

with_values as (

    {{ select_text_entries('parsed', 'value_text') if raw and raw.is_text else 'select * from parsed' }}

),

{% if layout.shape != 'long' -%}
    listed as (

        select
            *,
            {% for list in (['names', 'numbers', 'texts'] if raw else []) -%}
                {{ raw[list] }} as value_{{ list }},
            {% endfor -%}
            {% for name, expression in shape.get('lists', {}).items() -%}
                {{ expression }} as {{ name }},
            {% endfor -%}
            {{ shape.names }} as feature_names,
            {{ shape_amounts(shape) }} as feature_contributions
        from {{ computed_once('with_values') }}

    ),

    checked as (

        select
            *,
            coalesce(
                {{ shape.problem }},
                {% if shape.is_text -%}
                    case
                        when {{ list_count('feature_contributions') }} < {{ list_count(shape.amounts) }}
                            then {{ list_item(list_filter(list_transform(
                                list_entries('feature_names', shape.amounts, dbt.type_string()),
                                'e', unreadable_contribution(field('e.name'), field('e.amount'))
                            ), 'message', 'message is not null'), 1) }}
                    end,
                {% endif -%}
                {% if shape.may_repeat -%}
                    case when {{ shape.may_repeat }} then
                        case when {{ has_repeats('feature_names') }} then {{ repeated_feature('feature_names') }} end
                    end,
                {% endif -%}
                null
            ) as contribution_problem
        from {{ computed_once('listed') }}

    ),
{%- endif %}

-- A line that was cut short may hold half an id or half a label.
dated as (

    select
        {{ (['source_file'] + table_file) | join(', ') }},
        case when damage is null then prediction_id end as prediction_id,
        model_name,
        model_version,
        dataset,
        segment,
        predicted_at,
        -- An engine skips partitions only by a filter on the log's own column.
        {{ 'predicted_at_cell' if has_native_times else 'predicted_at' }} as logged_time,
        {{ truncate_time(slice_unit(), 'predicted_at') }} as slice_start,
        {{ truncate_time(setting('period'), 'predicted_at') }} as period_start,
        loaded_at,
        logged_type,
        case when damage is null then logged_label end as logged_label,
        {% if 'prediction' not in layout.roles_apart -%}
            case when damage is null then logged_prediction end as logged_prediction,
        {%- endif %}
        {{ 'probability,' if 'probability' not in layout.roles_apart }}
        {{ 'explained_class,' if task_name() == 'multiclass' }}
        {{ 'class_names, ' ~ shape.lists | join(', ') ~ ',' if shape.lists }}
        weight,
        base_value,
        base_value_column,
        coalesce(damage, unreadable_cell) as unreadable_cell,
        coalesce(damage, contribution_problem) as contribution_problem,
        {{ ('logged_number, logged_text,' if layout.shape == 'long' else 'value_names, value_numbers, value_texts,') if raw }}
        {{ 'feature, contribution' if layout.shape == 'long' else 'feature_names, feature_contributions' }}
    from {{ 'parsed' if layout.shape == 'long' else 'checked' }}

),

labels as (

    select * from {{ labels }}
    where {{ 'true' if has_labels_apart() else 'false' }}

)

select
    dated.*,
    labels.label as late_label,
    {{ 'labels.prediction as logged_prediction,' if 'prediction' in layout.roles_apart }}
    {{ 'labels.probability,' if 'probability' in layout.roles_apart }}
    {{ 'coalesce(labels.problem, labels.prediction_problem)' if layout.roles_apart else 'labels.problem' }} as label_problem
from dated
left join {{ as_lookup('labels') ~ ' as ' if has_labels_apart() }}labels
    on {{ same_keys('dated', 'labels', ['prediction_id', 'slice_start'] if are_labels_dated(labels) else ['prediction_id']) }}
