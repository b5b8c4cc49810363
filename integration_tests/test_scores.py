"""The marts against the NumPy reference, on real LightGBM contributions."""

import duckdb
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score, precision_score, recall_score
from support import logs, reference
from support.compare import assert_same_table
from support.warehouse import MODEL_KEYS, Warehouse


@pytest.fixture(scope="module")
def marts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lightgbm")
    return Warehouse(folder).run(path=logs.write_maps(logs.lightgbm_log(), folder / "log.parquet")).marts()


@pytest.mark.parametrize(
    ("mart", "by"),
    [
        ("feature_scores", []),
        ("feature_score_history", ["period_start"]),
        ("feature_segment_scores", ["segment"]),
    ],
)
def test_metrics_equal_the_reference(marts, mart, by):
    assert_same_table(marts[mart], reference.scores(logs.lightgbm_log(), by))


def test_unstable_features_equal_the_reference(marts):
    assert_same_table(marts["unstable_features"], reference.unstable(logs.lightgbm_log()))


def test_harmful_predictions_are_each_features_five_worst(marts):
    helps = reference.helps_of(logs.lightgbm_log())
    keys = [*MODEL_KEYS, "feature"]
    worst = helps[helps.help < 0].sort_values([*keys, "help"]).groupby(keys).head(5)
    listed = marts["harmful_predictions"]

    assert_same_table(listed, worst.drop(columns="prediction_id"), tolerance=1e-7)
    own_help = listed[[*keys, "prediction_id"]].merge(helps)
    assert_same_table(listed, own_help)


def test_model_performance_agrees_with_scikit_learn(marts):
    log = logs.lightgbm_log().query("model_version == 'v10' and dataset == 'production'")
    is_last = log.predicted_at == log.predicted_at.max()
    day = log[is_last].dropna(subset="label")
    before, now = (logs.contributions(log[rows]).abs().mean() for rows in (~is_last, is_last))

    row = marts["model_performance"].query("model_version == 'v10' and dataset == 'production'").iloc[-1]
    assert row.precision == pytest.approx(precision_score(day.label, day.probability >= 0.5))
    assert row.recall == pytest.approx(recall_score(day.label, day.probability >= 0.5))
    assert row.tp + row.fp + row.tn + row.fn == len(day)
    assert row.label_coverage == pytest.approx(len(day) / is_last.sum())
    assert row.attribution_ndcg == pytest.approx(ndcg_score([before], [now]))


def test_versions_first_seen_together_are_compared_in_natural_order(marts):
    compared = marts["feature_comparisons"].query("comparison == 'version' and dataset == 'test'")
    expected = reference.scores(logs.lightgbm_log()).query("dataset == 'test'")
    old, new = (expected[expected.model_version == version].reset_index() for version in ("v9", "v10"))

    assert set(zip(compared.model_version, compared.compared_version, strict=True)) == {("v10", "v9")}
    assert np.allclose(compared.loss_reduction_change, new.loss_reduction - old.loss_reduction)
    assert np.allclose(
        compared.loss_reduction_change_stderr, np.hypot(new.loss_reduction_stderr, old.loss_reduction_stderr)
    )


def test_the_articles_table_gives_the_articles_numbers(warehouse, tmp_path):
    log = logs.simulated(1)
    two_columns = logs.with_type(logs.signed(log, "predicted_class"))
    path = logs.write_maps(two_columns.filter(regex="^(type|shap_)"), tmp_path / "article.parquet")
    warehouse.run(path=path, sign="predicted_class")

    expected = duckdb.sql(f"""
        select
            key as feature,
            sum(case when type in ('TP', 'TN') then value else -value end) / count(*) as score,
            stddev(case when type in ('TP', 'TN') then value else -value end) as contrib_std
        from (select type, unnest(map_entries(contribution_map), recursive := true) from '{path}')
        where abs(value) >= 0.1
        group by key order by key
    """).df()
    assert_same_table(warehouse.table("feature_scores"), expected)
    assert warehouse.table("feature_score_history").period_start.isna().all()
    assert warehouse.table("feature_scores").loss_reduction.isna().all()
    assert warehouse.table("harmful_predictions").empty


def test_settings_weights_and_sparse_logs_equal_the_reference(warehouse, tmp_path):
    random = np.random.default_rng(2)
    weighted = logs.simulated(2, model_name="weighted", weight=random.uniform(0.5, 9, 400))
    extreme = logs.simulated(3, model_name="extreme", base=-13)
    own_cutoff = logs.simulated(4, model_name="own cutoff")
    log = pd.concat([weighted, extreme, logs.top_k(logs.simulated(5, model_name="top 2"), 2), own_cutoff])
    log["prediction"] = log.probability >= np.where(log.model_name == "own cutoff", 0.6, 0.3)
    log = log.fillna({"weight": 1}).reset_index(drop=True)

    path = logs.write_maps(log, tmp_path / "log.parquet")
    warehouse.score(path=path, weights={"FP": 3, "tn": 0.5}, threshold=0.3, min_contribution=0.25)
    expected = reference.scores(log, weights={"FP": 3, "TN": 0.5}, threshold=0.3, cutoff=0.25)
    assert_same_table(warehouse.table("feature_scores"), expected, tolerance=1e-8)


def test_the_margin_comes_from_the_bias_where_there_is_no_probability(warehouse, tmp_path):
    log = logs.simulated(7)
    typed = logs.with_type(log)
    variants = {
        "column": typed,
        "key": typed.rename(columns={"base_value": "shap_BIASTERM"}),
        "both": typed.assign(shap_bias=typed.base_value),
        "none": typed.drop(columns="base_value"),
        "one gap": typed.drop(columns="base_value").assign(shap_bias=typed.base_value[1:]),
    }
    both = pd.concat([rows.assign(model_name=name) for name, rows in variants.items()], ignore_index=True)
    scores = warehouse.score(path=logs.write_maps(both, tmp_path / "log.parquet")).table("feature_scores")

    for name in variants:
        expected = reference.scores(log.assign(model_name=name), has_margin=name in ("column", "key", "both"))
        assert_same_table(scores[scores.model_name == name], expected)
    assert list(warehouse.table("input_audit").values_bias) == [800, 400, 400, 0, 399]
    assert list(warehouse.table("input_audit").bias_terms.fillna("")) == [
        "base_value, bias",
        "base_value",
        "BIASTERM",
        "",
        "bias",
    ]


def test_values_worked_out_by_hand(warehouse, tmp_path):
    def rows(model, values, **columns):
        return pd.DataFrame(values, columns=["shap_a", "shap_b", "shap_c"]).assign(
            model_name=model, **columns
        )

    mazzanti = rows(
        "loss", [(-2, 0.1, 0.8), (3, 0, 0.5), (-5, -2, 3)], type=["TN", "TP", "TN"], base_value=0.0
    )
    days = pd.to_datetime(["2026-01-01", "2026-01-02"])
    clarify = rows("ndcg", [(0.7, 0.5, 0.05), (0.1, 0.2, 0.7)], type="TP", predicted_at=days)
    constant = rows("constant", [(0.7, 0.3, 0.0)] * 6 + [(0.7, np.nan, 0.0)], type="TP")
    unlucky = logs.with_type(logs.simulated(8, features="ab", model_name="unlucky"))
    unlucky["shap_c"] = np.where((unlucky.type == "FP").cumsum().le(3) & (unlucky.type == "FP"), 2.0, 0.0)
    log = pd.concat([mazzanti, clarify, constant, unlucky], ignore_index=True)
    warehouse.run(path=logs.write_maps(log, tmp_path / "log.parquet"))
    scores = warehouse.table("feature_scores").set_index(["model_name", "feature"])

    assert list(scores.loc["loss"].loss_reduction) == pytest.approx([0.897752, 0.028242, -0.048783], abs=1e-6)
    assert warehouse.table("model_performance").attribution_ndcg.max() == pytest.approx(0.6876, abs=1e-4)
    assert scores.loc["constant", "a"].contrib_std == scores.loc["constant", "a"].score_stderr == 0
    assert scores.loc["constant", "c"].verdict == "idle"
    assert scores.loc["unlucky", "c"][["hits", "score_rank", "verdict"]].tolist() == [3, 1, "inconclusive"]
    unstable = warehouse.table("unstable_features").query("model_name == 'constant'")
    assert unstable[["feature", "kind"]].values.tolist() == [["b", "sometimes_idle"]]


def test_comparisons_tell_a_real_change_from_noise_and_from_class_balance(warehouse, tmp_path):
    def version(seed, name, day, **columns):
        return logs.simulated(
            seed, 4000, model_version=name, predicted_at=pd.Timestamp(2026, 1, day), **columns
        )

    broken = version(2, "alpha", 2, features="abce")
    broken["shap_b"] *= -1
    broken["probability"] = 1 / (1 + np.exp(-broken.base_value - logs.contributions(broken).sum(axis=1)))
    rebalanced = version(3, "zeta", 1, dataset="few positives").query("label == 0 or index % 8 == 0")
    log = pd.concat([version(1, "zeta", 1), broken, rebalanced], ignore_index=True)
    compared = warehouse.run(path=logs.write_maps(log, tmp_path / "log.parquet")).table("feature_comparisons")

    versions = compared.query("comparison == 'version'").set_index("feature")
    assert set(versions.compared_version) == {"zeta"}
    assert versions.change[["b", "d", "e"]].tolist() == ["worse", "removed", "added"]
    datasets = compared.query("comparison == 'dataset'")
    assert set(datasets.compared_dataset) == {"default"}
    assert set(datasets.change) == {"within_noise"}


@pytest.mark.parametrize("most_weight", [1, 9])
def test_large_values_that_lie_close_together_keep_their_deviation(most_weight, warehouse, tmp_path):
    random = np.random.default_rng(9)
    values, weight = 1e6 + random.normal(0, 3e-4, 900), random.uniform(1, most_weight, 900)
    days = pd.Timestamp(2026, 1, 1) + pd.to_timedelta(np.arange(900) % 3, unit="D")
    log = pd.DataFrame({"type": "TP", "shap_a": values, "weight": weight, "predicted_at": days})
    row = warehouse.score(path=logs.write_maps(log, tmp_path / "log.parquet")).table("feature_scores").iloc[0]

    deviations = values - np.average(values, weights=weight)
    assert row.contrib_std == pytest.approx(np.sqrt(weight @ deviations**2 / (weight.sum() - 1)), rel=1e-4)
    assert row.score_stderr == pytest.approx(np.linalg.norm(weight * deviations) / weight.sum(), rel=1e-4)
