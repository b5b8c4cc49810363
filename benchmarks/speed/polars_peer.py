"""The work by hand on Polars' streaming engine, in one pass, with no guards and no harmful predictions."""

import polars as pl

HELP = pl.col("help")


def helps(folder: str, **per_prediction: pl.Expr) -> pl.LazyFrame:
    direction = 2.0 * pl.col("label") - 1
    return (
        pl.scan_parquet(f"{folder}/*.parquet")
        .select(pl.col("contribution_map").map.entries(), direction=direction, **per_prediction)
        .explode("contribution_map")
        .unnest("contribution_map")
        .with_columns(help=pl.col("value") * pl.col("direction"))
        .rename({"key": "feature"})
    )


def outcome() -> pl.Expr:
    """0 is TN, 1 FP, 2 FN and 3 TP."""
    return (2 * pl.col("label") + (pl.col("probability") >= 0.5)).cast(pl.Int32)


def moments() -> dict[str, pl.Expr]:
    return {
        "n": pl.len(),
        "total": HELP.sum(),
        "squares": (HELP * HELP).sum(),
        "least": HELP.min(),
        "greatest": HELP.max(),
    }


def article_columns(is_hit: pl.Expr, kind: pl.Expr) -> dict[str, pl.Expr]:
    n, total, squares = (pl.col(name).filter(is_hit).sum() for name in ("n", "total", "squares"))
    return {
        "score": total / n,
        "hits": n,
        "fp_score": pl.col("total").filter(is_hit & (kind == 1)).sum()
        / pl.col("n").filter(is_hit & (kind == 1)).sum(),
        "contrib_std": ((squares - total * total / n) / (n - 1)).sqrt(),
        "min_contrib": pl.col("least").filter(is_hit).min(),
        "max_contrib": pl.col("greatest").filter(is_hit).max(),
    }


def article_tables(folder: str) -> pl.DataFrame:
    hits = helps(folder, outcome=outcome()).filter(HELP.abs() >= 0.1)
    sums = hits.group_by("feature", "outcome").agg(**moments()).collect(engine="streaming")
    return sums.group_by("feature").agg(**article_columns(pl.col("n") > 0, pl.col("outcome")))


def same_statistics(folder: str) -> pl.DataFrame:
    truth = pl.when(pl.col("label") == 1).then(pl.col("probability")).otherwise(1 - pl.col("probability"))
    clipped = truth.clip(1e-6, 1 - 1e-6)
    limit = 13.815509557963773
    rows = helps(
        folder,
        cell=pl.col("predicted_at").dt.date().cast(pl.Int32) * 4 + outcome(),
        margin=(clipped / (1 - clipped)).log(),
        loss=-clipped.log(),
    ).with_columns(
        band=(HELP > 0).cast(pl.Int8) + (HELP.abs() >= 0.1).cast(pl.Int8) * 2,
        gain=((HELP - pl.col("margin")).clip(-limit, limit).exp() + 1).log() - pl.col("loss"),
        flips=HELP / pl.col("margin") > 1,
    )
    gain = pl.col("gain")
    statistics = (
        rows.group_by("cell", "feature", "band")
        .agg(
            **moments(),
            gain=gain.sum(),
            gain_squares=(gain * gain).sum(),
            flips=pl.col("flips").sum(),
            with_margin=(HELP * pl.col("margin")).sum(),
        )
        .collect(engine="streaming")
    )
    kind, n = pl.col("cell") % 4, pl.col("n").sum()
    return statistics.group_by("feature").agg(
        **article_columns(pl.col("band") >= 2, kind),
        importance=pl.col("total").abs().sum() / n,
        loss_reduction=gain.sum() / n,
        fp_caused=pl.col("flips").filter(kind == 1).sum(),
    )
