{{ config(materialized='ephemeral') }}

{%- set feature = model_keys() | join(', ') ~ ', feature' %}

-- A part is one of a feature's ranges, or one of the segments. Its harm is the sum of the help that is negative.
with parts as (

    select
        *,
        predictions * benefit as total_benefit,
        predictions * help_size * harm_share as harm
    from {{ ref('int_feature_audit__feature_metrics') }}
    where scope in ('value', 'segment') and predictions > 0

),

compared as (

    {% set peers %}partition by {{ feature }}, scope{% endset -%}
    select
        *,
        harm / nullif(sum(harm) over ({{ peers }}), 0) as share_of_harm,
        predictions / sum(predictions) over ({{ peers }}) as share_of_predictions,
        (sum(total_benefit) over ({{ peers }})) - total_benefit as benefit_elsewhere,
        count(*) over ({{ peers }}) as part_count,
        count(*) over (partition by {{ model_keys() | join(', ') }}, scope) as test_count
    from parts

),

-- A segment's own verdict allows for the number of features, but not for the search through all segments.
judged as (

    select
        *,
        verdict = 'harmful' and benefit < -{{ critical_z(0.05, 'test_count') }} * benefit_stderr as is_significant
    from compared
    where total_benefit < 0 and part_count > 1

),

-- A remedy for one part pays if it has more than its share of the harm, and the feature gets no more right there than wrong.
concentrated as (

    select
        *,
        is_significant and coalesce(errors_caused >= errors_prevented, true)
        and share_of_harm > case when benefit_elsewhere > 0 then 1 else 2 end * share_of_predictions as is_concentrated
    from judged

),

ranked as (

    select
        *,
        row_number() over (
            partition by {{ feature }}, scope
            order by
                is_concentrated desc nulls last, is_significant desc nulls last,
                {{ sort_key('total_benefit', 6) }} asc, segment asc
        ) as harm_rank
    from concentrated

)

select
    {{ feature }},
    scope,
    segment as part,
    total_benefit,
    share_of_harm,
    share_of_predictions,
    errors_caused,
    errors_prevented,
    is_significant,
    is_concentrated
from ranked
where harm_rank = 1
