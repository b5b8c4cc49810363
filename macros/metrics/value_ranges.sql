{#
    A model that predicts too high makes every range that pushes up look harmful. So predictions that are too high and
    too low are weighed such that their misses cancel. A suspect range's share of the misses is left out of that, or
    its harm would pass for the model's calibration.
#}
{% macro balancing_weight(misses, suspect_share, least_rest='1e-9') -%}
    (1 / (({{ misses }} + 1e-100) * greatest(1 - coalesce({{ suspect_share }}, 0), {{ least_rest }})))
{%- endmacro %}


{# What int_feature_audit__value_cells sums for the search of a feature's worst numbers. #}
{% macro side_sums() %}
    {{ return(['over_miss', 'over_gain', 'over_square', 'under_miss', 'under_gain', 'under_square']) }}
{% endmacro %}
