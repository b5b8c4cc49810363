with cells as (

    select * from {{ ref('int_feature_audit__accepted_predictions') }}
    where status = 'labelled'

),

probabilities as (

    select * from {{ ref('int_feature_audit__class_probabilities') }}

),

classes as (

    select
        model_name,
        model_version,
        dataset,
        {{ scope_name() }} as scope,
        period_start,
        segment,
        true_class,
        sum(w) as predictions,
        sum(case when has_margin then w_loss end) / sum(case when has_margin and w_loss is not null then w end) as mean_loss,
        {{ pooled_spread('w_label_spread', 'w', 'w_label') }} / sum(w) as label_variance
    from cells
    group by {{ scope_sets(['true_class']) }}  -- noqa: PRS

),

mistakes as (

    select
        model_name,
        model_version,
        dataset,
        {{ scope_name() }} as scope,
        period_start,
        segment,
        given_class,
        sum(case when true_class != given_class then w_probability end) / sum(case when true_class != given_class then w end)
            as wrongly_given,
        1 - sum(case when true_class = given_class then w_probability end) / sum(case when true_class = given_class then w end)
            as wrongly_withheld
    from probabilities
    group by {{ scope_sets(['given_class']) }}  -- noqa: PRS

)

select
    classes.*,
    -- The share of the class at which its mean probability would equal that share. A wrong intercept is a wrong prior.
    mistakes.wrongly_given / nullif(mistakes.wrongly_given + mistakes.wrongly_withheld, 0) as calibrated_share
from classes
left join mistakes on {{ same_keys('classes', 'mistakes', scope_keys()) }} and classes.true_class = mistakes.given_class
