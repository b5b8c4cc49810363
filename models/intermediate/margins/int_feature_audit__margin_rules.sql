{%- set configured = number_setting('threshold') -%}
{%- set rule = ['margin_source', 'margin_basis', 'contribution_scale', 'threshold'] -%}
{%- set version = 'partition by model_name, model_version, margin_basis' -%}

with batches as (

    select * from {{ ref('int_feature_audit__margin_bases') }}

),

-- The threshold lies above every predicted negative, and at or below every predicted positive.
gaps as (

    select
        *,
        coalesce({{ margin_to_probability('highest_negative_margin') }}, 0) as low,
        coalesce({{ margin_to_probability('lowest_positive_margin') }}, 1) as high
    from batches

),

-- A batch with an overridden prediction has no gap, and follows the other batches of its version.
version_gaps as (

    select
        *,
        max(case when low <= high + 1e-9 then low end) over ({{ version }}) as version_low,
        min(case when low <= high + 1e-9 then high end) over ({{ version }}) as version_high,
        sum(row_count) over ({{ version }}) as version_row_count
    from gaps

),

-- Where a version has no one threshold, each of its batches may have.
narrowest as (

    select
        *,
        case when version_low <= version_high + 1e-9 then version_low else low end as gap_low,
        case when version_low <= version_high + 1e-9 then version_high else high end as gap_high
    from version_gaps

),

-- The roundest number in the gap is what a person would have set, and stays as new days narrow the gap.
-- A threshold of the user's own holds wherever it applies to the logged margin.
thresholds as (

    select
        *,
        case
            {% if setting('threshold') | float != setting_defaults().threshold -%}
                when margin_basis = 'logged' then {{ configured }}
            {% endif -%}
            when version_row_count < 30 or gap_low > gap_high + 1e-9 then {{ configured }}
            when {{ configured }} between gap_low - 1e-9 and gap_high + 1e-9 then {{ configured }}
            {% for steps in ['1e1', '1e2', '1e3', '1e4', '1e5'] -%}
                when floor(gap_high * {{ steps }} + 1e-7) / {{ steps }} > gap_low + 1e-9
                    then floor(gap_high * {{ steps }} + 1e-7) / {{ steps }}
            {% endfor -%}
            else gap_high
        end as threshold
    from narrowest

)

select
    {{ model_keys() | join(', ') }},
    slice_start,
    batch_id,
    is_scannable,
    margin_source,
    margin_basis,
    contribution_scale,
    threshold,
    -- No batch shows a threshold, the user has named none, and the default is not even near one end of the overlap.
    {{ 'true' if given_setting('threshold') is none else 'false' }} and version_low is null and version_row_count >= 30
    and least(abs(low - threshold), abs(high - threshold)) > 0.02 as lacks_threshold,
    -- NULL where the scan's own sums hold, and for days of format 1, which stay as they were.
    case
        when
            has_margin_sums and margin_basis != 'none'
            and (margin_basis = 'total' or contribution_scale != 1 or threshold != {{ configured }})
            then {{ dbt.hash('batch_id || ' ~ to_text(fast_hash(rule))) }}
    end as correction_id
from thresholds
