{%- set pair = ['model_name', 'model_version', 'dataset', 'comparison'] -%}

with metrics as (

    select * from {{ ref('int_feature_audit__feature_metrics') }}
    where scope = 'overall'

),

pairs as (

    select * from {{ ref('int_feature_audit__comparison_pairs') }}

),

features as (

    {% for version, dataset in [('model_version', 'dataset'), ('compared_version', 'compared_dataset')] -%}
        select
            pairs.*,
            metrics.feature
        from pairs
        inner join metrics
            on
                pairs.model_name = metrics.model_name
                and pairs.{{ version }} = metrics.model_version and pairs.{{ dataset }} = metrics.dataset
        {{ 'union distinct' if not loop.last }}
    {% endfor %}

),

classes as (

    select * from {{ ref('int_feature_audit__feature_classes') }}
    where scope = 'overall'

),

-- The later side's loss reduction, with the classes mixed as on the earlier side.
rebalanced as (

    select
        pairs.{{ pair | join(', pairs.') }},
        earlier.feature,
        case
            when count(later.loss_reduction) = count(*)
                then sum(earlier.predictions * later.loss_reduction) / sum(earlier.predictions)
        end as loss_reduction,
        sum(power(earlier.predictions * later.loss_reduction_stderr, 2)) / power(sum(earlier.predictions), 2) as variance
    from pairs
    inner join classes as earlier
        on
            pairs.model_name = earlier.model_name
            and pairs.compared_version = earlier.model_version and pairs.compared_dataset = earlier.dataset
    left join classes as later
        on {{ same_keys('pairs', 'later', model_keys()) }} and {{ same_keys('earlier', 'later', ['feature', 'true_class']) }}
    group by pairs.{{ pair | join(', pairs.') }}, earlier.feature

),

sides as (

    select
        features.*,
        case when earlier.feature is null then 'added' when later.feature is null then 'removed' else 'kept' end as presence,
        later.verdict,
        earlier.verdict as compared_verdict,
        later.benefit_measure = earlier.benefit_measure as is_same_measure,
        later.benefit_measure as own_measure,
        earlier.benefit as earlier_benefit,
        later.benefit - earlier.benefit as own_change,
        sqrt(power(later.benefit_stderr, 2) + power(earlier.benefit_stderr, 2)) as own_change_stderr,
        {% for metric in ['score', 'balanced_score', 'loss_reduction', 'importance'] -%}
            later.{{ metric }},
            earlier.{{ metric }} as compared_{{ metric }},
            later.{{ metric }} - earlier.{{ metric }} as {{ metric }}_change,
            {% if metric != 'importance' -%}
                sqrt(power(later.{{ metric }}_stderr, 2) + power(earlier.{{ metric }}_stderr, 2)) as {{ metric }}_change_stderr,
            {% endif -%}
        {% endfor -%}
        rebalanced.loss_reduction - earlier.loss_reduction as change_at_same_balance,
        sqrt(rebalanced.variance + power(earlier.loss_reduction_stderr, 2)) as change_at_same_balance_stderr,
        greatest(later.non_zero_count, earlier.non_zero_count) >= 30 as has_enough_values,
        later.predictions >= 30 and earlier.predictions >= 30 as has_enough_labels,
        0.01 * earlier.mean_importance * earlier.label_scale as least_change,
        count(*) over (partition by features.{{ pair | join(', features.') }}) as feature_count
    from features
    left join rebalanced on {{ same_keys('features', 'rebalanced', pair + ['feature']) }}
    left join metrics as later on {{ same_keys('features', 'later', model_keys() + ['feature']) }}
    left join metrics as earlier
        on
            {{ same_keys('features', 'earlier', ['model_name', 'feature']) }}
            and features.compared_version = earlier.model_version and features.compared_dataset = earlier.dataset

),

-- Sides whose benefits are different measures can still be compared by their balanced scores.
evidence as (

    select
        *,
        case when is_same_measure then own_measure else 'balanced_score' end as benefit_measure,
        case when is_same_measure then own_change else balanced_score_change end as benefit_change,
        case when is_same_measure then own_change_stderr else balanced_score_change_stderr end as benefit_change_stderr,
        case when is_same_measure then earlier_benefit else compared_balanced_score end as compared_benefit,
        {{ critical_z(0.05, 'feature_count') }} as critical_z
    from sides

),

-- A class balance that differs is no regression, so a change must also hold in loss_reduction at the same balance.
judged as (

    select
        *,
        coalesce(
            has_enough_labels and has_enough_values
            and abs(benefit_change) > critical_z * benefit_change_stderr and abs(benefit_change) > least_change
            and coalesce(sign(benefit_change) * change_at_same_balance > critical_z * change_at_same_balance_stderr, true),
            false
        ) as is_significant,
        -- No change is no news if even the loss of a whole feature, any feature, would be within noise.
        has_enough_labels and benefit_change is not null and count(case
            when critical_z * benefit_change_stderr < greatest(abs(compared_benefit), least_change) and has_enough_values then 1
        end) over (partition by {{ pair | join(', ') }}) > 0 as could_tell
    from evidence

),

changes as (

    select
        *,
        case
            when presence != 'kept' then presence
            when is_significant and benefit_change < 0 then 'worse'
            when is_significant then 'better'
            when could_tell then 'within_noise'
            else 'not_judged'
        end as change,
        {{ is_accepted('judged') }} as is_accepted
    from judged

),

setbacks as (

    select
        *,
        count(case when change = 'worse' then 1 end) over (
            partition by model_name, dataset, comparison, feature order by version_number rows unbounded preceding
        ) as setback_number
    from changes

),

-- A regression stays until later versions have won back half of it.
regressions as (

    {% set since_setback %}partition by model_name, dataset, comparison, feature, setback_number order by version_number rows unbounded preceding{% endset -%}
    select
        *,
        case
            when
                comparison = 'version' and setback_number > 0 and presence = 'kept'
                and sum(benefit_change) over ({{ since_setback }}) < first_value(benefit_change) over ({{ since_setback }}) / 2
                then first_value(model_version) over ({{ since_setback }})
        end as regressed_in
    from setbacks

)

select
    model_name,
    model_version,
    dataset,
    comparison,
    compared_version,
    compared_dataset,
    feature,
    change,
    regressed_in,
    benefit_measure,
    benefit_change,
    benefit_change_stderr,
    is_significant,
    verdict,
    compared_verdict,
    {% for metric in ['score', 'balanced_score', 'loss_reduction', 'importance'] -%}
        {{ metric }},
        compared_{{ metric }},
        {{ metric }}_change,
        {% if metric != 'importance' -%}
            {{ metric }}_change_stderr,
        {% endif -%}
    {% endfor -%}
    is_newest_version,
    is_accepted,
    regressed_in is not null and is_newest_version and not is_accepted as is_open_regression,
    comparison = 'version' and change = 'worse' and is_newest_version and not is_accepted as fails_regression_gate
from regressions
