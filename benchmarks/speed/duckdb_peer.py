"""The article's two analyses as plain DuckDB queries."""

import duckdb
import pandas as pd

duckdb.execute("set enable_progress_bar = false")


def article_tables(folder: str, unnest_in_from: bool) -> pd.DataFrame:
    """The article unnests with CROSS JOIN UNNEST. DuckDB is far faster with the unnest in the select list."""
    log = f"""(
        select 2 * label - 1 as direction, probability >= 0.5 as predicted, contribution_map
        from '{folder}/*.parquet'
    )"""
    if unnest_in_from:
        entries = f"""
            select direction, predicted, entry.key as feature, direction * entry.value as help
            from {log} cross join unnest(map_entries(contribution_map)) as entries (entry)
        """
    else:
        entries = f"""
            select direction, predicted, unnest(map_keys(contribution_map)) as feature,
                direction * unnest(map_values(contribution_map)) as help
            from {log}
        """
    scores = duckdb.execute(f"""
        select feature, sum(help) / sum(hits) as score, sum(hits) as hits,
            sum(help / hits) filter (predicted and direction < 0) as fp_score,
            sum(help / hits) filter (not predicted and direction > 0) as fn_score
        from (
            select feature, direction, predicted, sum(help) as help, count(*) as hits
            from ({entries}) where abs(help) >= 0.1 group by all
        )
        group by feature
    """).df()
    spread = duckdb.execute(f"""
        select feature, stddev(help) as contrib_std, min(help) as min_contrib, max(help) as max_contrib
        from ({entries}) where abs(help) >= 0.1 group by feature
    """).df()
    return scores.merge(spread)


def decode_only(folder: str) -> None:
    """The floor: reading the maps, and nothing else."""
    duckdb.execute(f"select sum(cardinality(contribution_map)) from '{folder}/*.parquet'").fetchall()
