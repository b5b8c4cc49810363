"""The article's two analyses as plain DuckDB queries."""

from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

duckdb.execute("set enable_progress_bar = false")


def hits(files: str, unnest_in_from: bool) -> str:
    log = f"""(
        select 2 * label - 1 as direction, probability >= 0.5 as predicted, contribution_map from '{files}'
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
    return f"({entries}) where abs(help) >= 0.1"


def article_tables(folder: str, unnest_in_from: bool) -> pd.DataFrame:
    """The article unnests with CROSS JOIN UNNEST. DuckDB is far faster with the unnest in the select list."""
    # A lateral unnest holds its whole input in memory, so it gets a file at a time.
    parts = sorted(map(str, Path(folder).glob("*.parquet"))) if unnest_in_from else [f"{folder}/*.parquet"]

    def run(select: str) -> pd.DataFrame:
        queries = (f"select {select} from {hits(part, unnest_in_from)} group by all" for part in parts)
        return pd.concat(duckdb.execute(query).df() for query in queries).groupby("feature")

    scores = run("feature, direction, predicted, sum(help) as help, count(*) as hits")[["help", "hits"]].sum()
    spread = run("feature, sum(help * help) as squares, min(help) as least, max(help) as greatest")
    variance = (spread.squares.sum() - scores.help**2 / scores.hits) / (scores.hits - 1)
    return pd.DataFrame(
        {
            "score": scores.help / scores.hits,
            "hits": scores.hits,
            "contrib_std": np.sqrt(variance),
            "min_contrib": spread.least.min(),
            "max_contrib": spread.greatest.max(),
        }
    ).reset_index()


def decode_only(folder: str) -> None:
    """The floor: reading the maps, and nothing else."""
    duckdb.execute(f"select sum(cardinality(contribution_map)) from '{folder}/*.parquet'").fetchall()
