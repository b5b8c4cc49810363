{{ config(materialized='ephemeral') }}

{%- set feature = 'partition by ' ~ scope_keys() | join(', ') ~ ', feature' %}

with features as (

    select * from {{ ref('int_feature_audit__feature_classes') }}

),

classes as (

    select * from {{ ref('int_feature_audit__classes') }}

),

counted as (

    select
        features.*,
        classes.mean_loss,
        classes.label_variance,
        classes.calibrated_share as own_calibrated_share
    from features
    left join classes on {{ same_keys('features', 'classes', scope_keys() + ['true_class']) }}

),

-- Among many classes some are always too small to be measured. They count as they came, and hold up no verdict.
-- Help toward the predicted class alone measures none: it is negative for every feature of a model that is mostly wrong.
shares as (

    select
        *,
        count(*) over ({{ feature }}) as class_count,
        {{ 'false' if task().explains_one_class else 'count(*) over (' ~ feature ~ ') <= 2 or row_count >= 10' }} as is_measured,
        row_number() over ({{ feature }} order by row_count desc, true_class asc) as size_rank,
        margin_w / nullif(sum(margin_w) over ({{ feature }}), 0) as logged_share
    from counted

),

calibrated as (

    select
        *,
        case when is_measured then own_calibrated_share else logged_share end
        / nullif(sum(case when is_measured then own_calibrated_share else logged_share end) over ({{ feature }}), 0)
            as calibrated_share
    from shares

),

intercepts as (

    select
        *,
        -- Among more than two classes, help is smaller than the contribution.
        greatest(help_variance + mean_help * mean_help, importance * importance) as mean_square,
        {{ probability_to_margin('calibrated_share') }} - ({{ probability_to_margin('logged_share') }}) as intercept_error
    from calibrated

),

-- A feature answers for the model's calibration if its mean exceeds its deviation, or makes up half of the error.
-- Mean help shows the latter for two classes only.
blame as (

    select
        *,
        2 * power(sum(predictions * mean_contribution) over ({{ feature }}), 2)
        > sum(predictions) over ({{ feature }}) * sum(predictions * mean_square) over ({{ feature }})
        or (class_count = 2 and least(
            sum(logged_share * intercept_error * mean_help) over ({{ feature }}),
            sum(calibrated_share * intercept_error * mean_help) over ({{ feature }})
        ) > sum(logged_share * intercept_error * intercept_error) over ({{ feature }}) / 2) as is_to_blame
    from intercepts

),

-- A feature is judged by its loss reduction or, without a margin, by its help. The classes are mixed as the model
-- expects them, so that its calibration is no feature's fault.
benefits as (

    select
        *,
        case when logged_share is not null then loss_reduction when is_measured then mean_help end as benefit,
        case when logged_share is null then mean_help_stderr else loss_reduction_stderr end as benefit_stderr,
        case
            when logged_share is null then 1e0 / class_count
            when is_to_blame then logged_share
            else coalesce(calibrated_share, logged_share)
        end as share
    from blame

)

select
    *,
    share * {{ class_weight('true_class') }} / nullif(sum(share * {{ class_weight('true_class') }}) over ({{ feature }}), 0)
        as weighted_share
from benefits
