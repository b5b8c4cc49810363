with neighbours as (

    select
        *,
        lag(model_version) over (partition by model_name, dataset order by version_number) as previous_version,
        first_value(dataset) over (
            partition by model_name, model_version order by dataset_predictions desc, dataset asc
        ) as largest_dataset
    from {{ ref('int_feature_audit__versions') }}

)

select
    model_name,
    model_version,
    dataset,
    version_number,
    is_newest_version,
    'version' as comparison,
    previous_version as compared_version,
    dataset as compared_dataset
from neighbours
where previous_version is not null

union all

select
    model_name,
    model_version,
    dataset,
    version_number,
    is_newest_version,
    'dataset' as comparison,
    model_version as compared_version,
    largest_dataset as compared_dataset
from neighbours
where dataset != largest_dataset
