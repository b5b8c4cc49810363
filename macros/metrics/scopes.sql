{# Every metric is computed at three scopes: overall, per period and per segment. #}

{% macro model_keys() %}{{ return(['model_name', 'model_version', 'dataset']) }}{% endmacro %}

{% macro scope_keys() %}{{ return(model_keys() + ['scope', 'period_start', 'segment']) }}{% endmacro %}

{% macro scope_name() -%}
    case when grouping(period_start) = 0 then 'period' when grouping(segment) = 0 then 'segment' else 'overall' end
{%- endmacro %}

{% macro scope_sets(further_keys=[]) -%}
    {%- set keys = (model_keys() + further_keys) | join(', ') -%}
    grouping sets (({{ keys }}), ({{ keys }}, period_start), ({{ keys }}, segment))
{%- endmacro %}


{# A cell is a set of predictions whose statistics are summed together. #}
{% macro cell_columns() %}
    {{ return(model_keys() + [
        'segment', 'slice_start', 'period_start', 'status', 'true_class', 'predicted_class', 'margin_source', 'base_value_column',
    ]) }}
{% endmacro %}


{# One number to join on, in place of a batch's keys. #}
{% macro slice_id() %}{{ fast_hash(model_keys() + ['slice_start']) }}{% endmacro %}


{# A cell's columns once it is stored, where the batch stands for the slice. #}
{% macro prediction_cell_columns() %}
    {{ return(['batch_id', 'cell_id'] + cell_columns() | reject('==', 'slice_start') | list) }}
{% endmacro %}


{% macro cell_field(cell, column) %}
    {{ return(field(cell ~ '.' ~ column, utc_type() if column.endswith('_start') else none)) }}
{% endmacro %}


{# A cell's columns as one record. #}
{% macro cell_record() %}
    {% set fields = {} %}
    {% for column in cell_columns() %}
        {% set type = utc_type() if column.endswith('_start') else dbt.type_string() %}
        {% do fields.update({column: [column, type]}) %}
    {% endfor %}
    {{ return(record_of(fields)) }}
{% endmacro %}
