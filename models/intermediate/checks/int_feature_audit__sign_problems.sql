{%- set declared = setting('sign') %}
{#- 500 rows, less the outcomes too small to be measured. #}
{%- set least_rows = 500 - 4 * 9 %}
{%- set directions = {
    'positive_class': '1',
    'negative_class': '-1',
    'predicted_class': 'case when is_predicted_positive then 1 else -1 end',
    'true_label': "case true_class when 'positive' then 1 when 'negative' then -1 end",
} %}

with moments as (

    select * from {{ ref('int_feature_audit__total_moments') }}

),

conventions as (

    {% for convention in directions -%}
        select '{{ convention }}' as convention
        {{ 'union all' if not loop.last }}
    {% endfor %}

),

-- Each outcome's totals as they would be under each convention.
candidates as (

    select
        moments.*,
        conventions.convention,
        ({{ directions[declared] }}) * case conventions.convention
            {% for convention, direction in directions.items() -%}
                when '{{ convention }}' then {{ direction }}
            {% endfor -%}
        end as turn
    from moments
    cross join conventions

),

-- With a probability: within every outcome, a higher total must go with a higher probability.
correlations as (

    select
        *,
        turn * covariance / sqrt(total_variance * probability_variance) as correlation
    from candidates
    where margin_source = 'probability' and total_variance > 1e-12 and probability_variance > 1e-14

),

by_probability as (

    select
        subject,
        in_period,
        margin_source,
        convention,
        sum(sample_size * correlation) / sum(sample_size) as fit,
        -- The correlation's t statistic is under -6.
        count(case
            when correlation < -0.2 and correlation * correlation * (sample_size - 2) > 36 * (1 - correlation * correlation)
                then 1
        end) > 0 as is_contradicted,
        false as is_weak,
        true as is_plausible,
        false as is_exact,
        false as is_tight,
        false as is_overlapping
    from correlations
    group by subject, in_period, margin_source, convention

),

-- Without one: predicted positives must have clearly higher totals than predicted negatives.
separations as (

    select
        high.subject,
        high.in_period,
        high.margin_source,
        high.convention,
        high.has_every_feature and low.has_every_feature as has_every_feature,
        (high.turn * high.mean_total - low.turn * low.mean_total)
        / sqrt((high.total_variance + low.total_variance) / 2 + 1e-12) as separation,
        sqrt(1 / high.sample_size + 1 / low.sample_size) as stderr,
        least(high.turn * high.min_total, high.turn * high.max_total)
        - greatest(low.turn * low.min_total, low.turn * low.max_total) as gap
    from candidates as high
    inner join candidates as low
        on {{ same_keys('high', 'low', ['subject', 'margin_source', 'has_margin', 'convention']) }}
    where high.margin_source != 'probability' and high.is_predicted_positive and not low.is_predicted_positive

),

by_prediction as (

    select
        subject,
        in_period,
        margin_source,
        convention,
        min(separation) as fit,
        min(separation + 4 * stderr) < 0 as is_contradicted,
        min(separation + 2 * stderr) < 0.5 as is_weak,
        min(separation) > 0.5 and max(separation - 3 * stderr) > 1 as is_plausible,
        -- A whole log splits at one value, and its classes meet there. A base value alone would keep them far apart.
        min(gap) > -0.01 and min(separation) < 4 and max(stderr) < 0.4 and min(stderr) < 0.25 as is_exact,
        -- Where positives are rare, even a wrong convention parts the means. Only the extremes tell.
        in_period = '' and {{ all_true('has_every_feature') }} and min(gap) between -0.01 and 0.1 as is_tight,
        min(gap) < -0.3 as is_overlapping
    from separations
    group by subject, in_period, margin_source, convention

),

fits as (

    select * from by_probability
    union all
    select * from by_prediction

),

-- A top-k log overlaps under every convention. Whole predicted classes then show which parts them best.
predicted_classes as (

    select
        subject,
        convention,
        is_predicted_positive,
        sum(sample_size) as sample_size,
        sum(sample_size * turn * mean_total) / sum(sample_size) as mean_total
    from candidates
    where in_period = '' and margin_source != 'probability' and turn is not null
    group by subject, convention, is_predicted_positive

),

distances as (

    select
        subject,
        convention,
        sum(sample_size) as sample_size,
        sum(case when is_predicted_positive then mean_total else -mean_total end) as distance
    from predicted_classes
    group by subject, convention
    having count(*) = 2

),

doubts as (

    select
        assumed.subject,
        other.convention,
        row_number() over (order by assumed.subject asc, {{ rounded('other.distance', 6) }} desc, other.convention asc) as place
    from distances as assumed
    inner join distances as other on assumed.subject = other.subject and assumed.convention != other.convention
    where
        assumed.convention = '{{ declared }}' and other.sample_size >= {{ least_rows }} and other.distance >= assumed.distance
        and {{ 'false' if given_setting('sign') else 'true' }}

),

contradictions as (

    select
        wrong.subject,
        other.convention,
        row_number() over (
            order by
                wrong.in_period asc, wrong.subject asc,
                other.is_tight desc nulls last, other.is_contradicted asc,
                {{ rounded('other.fit', 6) }} desc nulls last, other.convention asc
        ) as place
    from fits as wrong
    inner join fits as other on {{ same_keys('wrong', 'other', ['subject', 'margin_source']) }}
    where
        wrong.convention = '{{ declared }}' and (
            (other.fit > wrong.fit and wrong.is_contradicted and other.is_plausible)
            or (other.fit > wrong.fit and wrong.is_weak and other.is_exact)
            or (wrong.is_overlapping and other.is_tight)
        )

),

-- Such as the confidence in the predicted class. Changing the sign to suit it would reverse half of the log.
wrong_probabilities as (

    select min(low.subject) as subject
    from moments as low
    inner join moments as high on {{ same_keys('high', 'low', ['subject', 'margin_source']) }}
    where
        low.margin_source = 'probability' and high.is_predicted_positive and not low.is_predicted_positive
        and low.mean_probability > greatest(0.6, {{ number_setting('threshold') }})
        and low.mean_probability > high.mean_probability - 0.02

)

select
    5 as priority,
    {{ text_literal(log_name()) }} || ': predicted negatives of ' || subject || ' have probabilities as high as predicted '
    || 'positives. Name the probability of the positive class in feature_audit_columns, or set {probability: null}.' as message
from wrong_probabilities
where subject is not null

union all

select
    5 as priority,
    {{ text_literal(log_name()) }} || ': feature_audit_sign is {{ declared }}, but the contributions of ' || subject
    || ' then add up against its own predictions. They fit feature_audit_sign: ' || convention || '.' as message
from contradictions
where place = 1 and (select max(wrong_probabilities.subject) from wrong_probabilities) is null

union all

select
    5 as priority,
    {{ text_literal(log_name()) }} || ': the contributions of ' || subject || ' fit feature_audit_sign: ' || convention
    || ' at least as well as the default, positive_class. Set feature_audit_sign to the one that your tool uses.' as message
from doubts
where place = 1 and (select count(*) from contradictions) = 0
