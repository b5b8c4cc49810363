"""The definitions of docs/tasks.md in NumPy, from each prediction with and without each feature."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.stats import norm

from support.logs import contributions
from support.reference import KEYS, mean_and_stderr
from support.selection import signals as fitted


@dataclass
class Judged:
    """Labelled predictions. A frame has a column per feature."""

    rows: pd.DataFrame
    outcome: np.ndarray
    label: np.ndarray
    margin: np.ndarray
    loss: np.ndarray
    contribution: pd.DataFrame
    help: pd.DataFrame
    gain: pd.DataFrame
    is_logged: pd.DataFrame

    @property
    def weight(self):
        return self.rows["weight"].to_numpy() if "weight" in self.rows else np.ones(len(self.rows))


def regression(log):
    rows = log[log.label.notna()]
    phi = contributions(rows).dropna(axis=1, how="all")
    predicted = (rows.base_value + phi.sum(axis=1)).where(rows.prediction.isna(), rows.prediction)
    error = rows.label - predicted
    error_without = phi.fillna(0).rsub(predicted, axis=0).rsub(rows.label, axis=0)
    return Judged(
        rows,
        outcome=np.where(predicted > rows.label, "over", "under"),
        label=rows.label.to_numpy(),
        margin=predicted.to_numpy(),
        loss=error.to_numpy() ** 2,
        contribution=phi.fillna(0),
        help=error_without.abs().sub(error.abs(), axis=0).mask(phi.fillna(0) == 0, 0),
        gain=(error_without**2).sub(error**2, axis=0).mask(phi.fillna(0) == 0, 0),
        is_logged=phi.notna(),
    )


def per_group(table_of, log, by=(), **settings):
    """A mart, in the order that Warehouse.table() gives."""
    log = log.assign(**{key: "default" for key in [*KEYS, "segment"] if key not in log})
    log = log.assign(period_start=log.predicted_at.dt.floor("D"))
    keys = [*KEYS, *by]
    tables = [
        table_of(group, **settings).assign(**dict(zip(keys, values, strict=True)))
        for values, group in log.groupby(keys)
    ]
    return pd.concat(tables, ignore_index=True)


def shared_scores(judged, feature, outcome_weight, cutoff):
    weight, helps, every = judged.weight, judged.help[feature].to_numpy(), np.ones(len(judged.rows), bool)
    hit = (np.abs(helps) >= cutoff) & judged.is_logged[feature].to_numpy()
    row = {"feature": feature, "predictions": weight.sum(), "hits": weight[hit].sum()}
    row["score"], row["score_stderr"] = mean_and_stderr(helps, weight * outcome_weight, hit)
    row["loss_reduction"], row["loss_reduction_stderr"] = mean_and_stderr(
        judged.gain[feature].to_numpy(), weight, every
    )
    spread = weight[hit] @ (helps[hit] - mean_and_stderr(helps, weight, hit)[0]) ** 2
    return hit, row | {
        "importance": np.average(judged.contribution[feature].abs(), weights=weight),
        "harm_share": -(weight @ helps.clip(max=0)) / (weight @ np.abs(helps)) if helps.any() else np.nan,
        "min_contrib": helps[hit].min() if hit.any() else np.nan,
        "max_contrib": helps[hit].max() if hit.any() else np.nan,
        "contrib_std": np.sqrt(spread / (row["hits"] - 1)) if row["hits"] > 1 else np.nan,
        "tp_help": np.nan,
        "fp_caused": np.nan,
    }


def with_verdicts(rows, judged):
    table = pd.DataFrame(rows).sort_values("feature", ignore_index=True)
    is_clear = table.benefit.abs() > norm.isf(0.025 / len(table)) * table.benefit_stderr
    is_clear &= table.feature.map((judged.help != 0).sum()) >= 30
    is_idle = table.importance < 0.01 * table.importance.mean()
    return table.assign(
        score_rank=table.score.rank(method="first", na_option="bottom"),
        verdict=np.select(
            [is_idle, ~is_clear, table.benefit < 0], ["idle", "inconclusive", "harmful"], "helpful"
        ),
    )


def regression_scores(log, weights):
    judged, rows = regression(log), []
    weight, every = judged.weight, np.ones(len(judged.rows), bool)
    for feature, helps in judged.help.items():
        hit, row = shared_scores(judged, feature, [weights.get(name, 1) for name in judged.outcome], 0)
        for name in ("over", "under"):
            side = hit & (judged.outcome == name)
            row |= {f"{name}_hits": weight[side].sum(), f"{name}_help": (weight * helps)[side].sum()}
            row[f"{name}_score"] = mean_and_stderr(helps.to_numpy(), weight, side)[0]
        row["balanced_score"], row["balanced_score_stderr"] = mean_and_stderr(helps.to_numpy(), weight, every)
        row |= {"benefit": row["loss_reduction"], "benefit_stderr": row["loss_reduction_stderr"]}
        rows.append(
            row | dict.fromkeys(["errors_caused", "net_errors_prevented", "true_false_ratio"], np.nan)
        )
    return with_verdicts(rows, judged)


def regression_performance(log):
    judged = regression(log)
    weight, error = judged.weight, judged.margin - judged.label
    means = {"mean_loss": error**2, "mean_absolute_error": np.abs(error), "bias": error}
    row = {name: np.average(values, weights=weight) for name, values in means.items()}
    row |= {f"{name}_predictions": weight[judged.outcome == name].sum() for name in ("over", "under")}
    return pd.DataFrame([row | {"predictions": weight.sum(), "accuracy": np.nan, "tp": np.nan}])


def signals(log, judge, weights=None):
    """The evidence of feature_selection. `weights` are by outcome, where that is the true class."""
    judged = judge(log)
    weight = judged.weight * [(weights or {}).get(name, 1) for name in judged.outcome]
    centred = judged.label - np.average(judged.label, weights=weight)
    table = pd.DataFrame(
        {
            "feature": feature,
            "signal": fitted(judged.label, own.to_numpy(), judged.margin, weight)[0],
            "signal_alone": fitted(judged.label, own.to_numpy(), judged.margin, weight)[2],
            "signal_stderr": np.sqrt(np.sum((weight * centred) ** 2) / (weight @ centred**2) / weight.sum()),
            "separation_share": weight @ (centred * own),
        }
        for feature, own in judged.contribution.sort_index(axis=1).items()
    )
    return table.assign(separation_share=table.separation_share / table.separation_share.clip(lower=0).sum())


def most_harmed(log, judge):
    helps = judge(log).help.sort_index(axis=1)
    return pd.DataFrame(
        [(feature, value) for feature in helps for value in helps[feature].nsmallest(5) if value < 0],
        columns=["feature", "help"],
    )
