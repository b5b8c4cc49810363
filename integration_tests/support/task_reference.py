"""The definitions of docs/tasks.md in NumPy, from each prediction with and without each feature."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.linalg import null_space
from scipy.special import logit, logsumexp, softmax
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
    is_right: np.ndarray | None = None
    is_decisive: pd.DataFrame | None = None
    probabilities: np.ndarray | None = None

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


def multiclass(log, units="log_odds"):
    """`base_value` holds an array by class, and so does each `shap_` column, or NaN."""
    rows = log[log.label.notna()]
    classes, place = np.array(rows.classes.iloc[0]), np.arange(len(rows))
    logged = contributions(rows).dropna(axis=1, how="all")
    phi = {name: np.nan_to_num([np.broadcast_to(v, len(classes)) for v in logged[name]]) for name in logged}
    scores = np.stack(rows.base_value) + sum(phi.values())
    truth = np.searchsorted(classes, rows.label)
    is_true = np.eye(len(classes), dtype=bool)[truth]

    def probabilities(scores):
        return scores if units == "probability" else softmax(scores, axis=1)

    def margin(scores):
        rivals = 0 if units == "probability" else logsumexp(np.where(is_true, -np.inf, scores), axis=1)
        return scores[place, truth] - rivals

    def loss(scores):
        return -np.log(probabilities(scores)[place, truth].clip(1e-6, 1 - 1e-6))

    def per_feature(measure):
        return pd.DataFrame({name: measure(own) for name, own in phi.items()}, rows.index)

    is_right = scores.argmax(axis=1) == truth
    return Judged(
        rows,
        outcome=rows.label.to_numpy(),
        label=truth,
        margin=margin(scores),
        loss=loss(scores),
        contribution=per_feature(lambda own: np.ptp(own, axis=1) / (2 if units == "probability" else 1)),
        help=per_feature(lambda own: margin(scores) - margin(scores - own)),
        gain=per_feature(lambda own: loss(scores - own) - loss(scores)),
        is_logged=logged.notna(),
        is_right=is_right,
        is_decisive=per_feature(lambda own: ((scores - own).argmax(axis=1) == truth) != is_right),
        probabilities=probabilities(scores),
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


def class_means(judged, values):
    """A row of mean and standard error for each true class."""
    values = np.asarray(values)
    return np.array(
        [mean_and_stderr(values, judged.weight, judged.label == k) for k in np.unique(judged.label)]
    )


def errors(judged, feature, among=True):
    decided = judged.weight * judged.is_decisive[feature].to_numpy() * among
    return {"errors_caused": decided @ ~judged.is_right, "errors_prevented": decided @ judged.is_right}


def multiclass_scores(log, weights, units="log_odds"):
    """For logs in which every class has ten labels, and no feature is to blame for the calibration."""
    judged, rows = multiclass(log, units), []
    cost = np.array([weights.get(name, 1) for name in judged.outcome])
    shares = []
    for k, given in enumerate(judged.probabilities.T):
        wrongly_given = mean_and_stderr(given, judged.weight, judged.label != k)[0]
        wrongly_withheld = 1 - mean_and_stderr(given, judged.weight, judged.label == k)[0]
        shares.append(wrongly_given / (wrongly_given + wrongly_withheld))
    shares = np.array(shares) / sum(shares)
    for feature, helps in judged.help.items():
        hit, row = shared_scores(judged, feature, cost, 0.02 if units == "probability" else 0.1)
        row |= errors(judged, feature)
        at_cost = errors(judged, feature, cost)
        row["net_errors_prevented"] = at_cost["errors_prevented"] - at_cost["errors_caused"]
        right, wrong = (judged.weight[hit & (judged.is_right == side)].sum() for side in (True, False))
        row["true_false_ratio"] = right / wrong if wrong else np.nan
        for name, values, mix in [
            ("balanced_score", helps, np.full(len(shares), 1 / len(shares))),
            ("benefit", judged.gain[feature], shares),
        ]:
            means, stderrs = class_means(judged, values).T
            row |= {name: mix @ means, f"{name}_stderr": np.linalg.norm(mix * stderrs)}
        rows.append(row | {"over_score": np.nan})
    return with_verdicts(rows, judged)


def class_scores(log, units="log_odds"):
    judged, rows = multiclass(log, units), []
    for name in np.unique(judged.outcome):
        among = judged.outcome == name
        for feature in sorted(judged.help):
            row = {"true_class": name, "feature": feature, "predictions": judged.weight[among].sum()}
            row["mean_loss"] = mean_and_stderr(judged.loss, judged.weight, among)[0]
            for column, values in {"loss_reduction": judged.gain, "mean_help": judged.help}.items():
                row[column], row[f"{column}_stderr"] = mean_and_stderr(
                    values[feature].to_numpy(), judged.weight, among
                )
            rows.append(row | errors(judged, feature, among))
    return pd.DataFrame(rows)


def multiclass_performance(log, units="log_odds"):
    judged = multiclass(log, units)
    means = {"accuracy": judged.is_right, "mean_loss": judged.loss}
    row = {name: np.average(values, weights=judged.weight) for name, values in means.items()}
    return pd.DataFrame([row | {"predictions": judged.weight.sum(), "precision": np.nan, "bias": np.nan}])


def multiclass_signals(log, weights, units="log_odds"):
    """A real fit of 1 on help, the rest of the margin, and intercepts whose weighted sum is 0."""
    judged = multiclass(log, units)
    weight = judged.weight * [weights.get(name, 1) for name in judged.outcome]
    weight, prior = weight / weight.sum(), np.bincount(judged.label, judged.weight) / judged.weight.sum()
    share, root = np.bincount(judged.label, weight), np.sqrt(weight)[:, None]
    intercepts = null_space([share * (1 - share)])[judged.label]
    margin = judged.margin - (prior if units == "probability" else logit(prior))[judged.label]

    def beside_intercepts(values):
        return root[:, 0] * (values - intercepts @ np.linalg.lstsq(root * intercepts, root[:, 0] * values)[0])

    label, rows = beside_intercepts(np.ones(len(weight))), []
    for feature in sorted(judged.help):
        own = beside_intercepts(judged.help[feature].to_numpy())
        design = np.column_stack([own, beside_intercepts(margin) - own])
        fit = np.linalg.lstsq(design, label)[0]
        rows.append(
            {
                "feature": feature,
                "signal": fit[0] * np.linalg.norm(own) / np.linalg.norm(label - design @ fit),
                "signal_alone": own @ label / (np.linalg.norm(own) * np.linalg.norm(label) or 1),
                "signal_stderr": np.linalg.norm(root[:, 0] * label) / np.linalg.norm(label),
            }
        )
    return pd.DataFrame(rows)


def regression_signals(log):
    """The evidence of feature_selection."""
    judged = regression(log)
    weight = judged.weight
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
