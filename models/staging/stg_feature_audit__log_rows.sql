{{ config(materialized='ephemeral') }}

{{ select_slices(select_batches_to_scan()) }}
