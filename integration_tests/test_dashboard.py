"""Builds real marts, renders the dashboard, and reads it in headless Chromium."""

import pickle
import shutil
import subprocess
import sys

import duckdb
import numpy as np
import pandas as pd
import pytest
from support.warehouse import MART_KEYS, PROJECT, Warehouse, parsed_project

pytest.importorskip("vl_convert", reason="the dashboard extra is not installed")

from feature_audit.dashboard import DashboardError, render_dashboard
from feature_audit.dashboard.queries import LIMITS

LIVE = "employment · v2 · production"

ODD_NAMES = [
    "<img src=x onerror=alert(1)>",
    "</script><b>bold</b>",
    "<!--<script>",
    "**bold** [link](x) `code`",
    "{{ 7 * 7 }} {% raw %}",
    "a.b[0] \"q\" 'r' &amp;",
    "constructor",
    "__proto__",
    "年齢 é",
]


def make_log(model, features, days=8, rows=150, broken_from=None):
    """A long log of honest features. From day `broken_from` on, the first one points the wrong way."""
    random = np.random.default_rng(len(features))
    day = np.repeat(np.arange(days), rows)
    label = random.integers(2, size=len(day))
    strength = 1.2 / np.arange(1, len(features) + 1)
    values = strength * (random.normal(size=(len(day), len(features))) + np.outer(label - 0.5, strength))
    if broken_from is not None:
        values[day >= broken_from, 0] *= -1
    probability = 1 / (1 + np.exp(-values.sum(axis=1)))
    predictions = pd.DataFrame(
        {
            "model_name": model,
            "prediction_id": np.arange(len(day)),
            "predicted_at": pd.Timestamp("2025-01-01") + pd.to_timedelta(day, unit="D"),
            "segment": random.choice(["north", "<i>south</i>"], size=len(day)),
            "label": pd.array(label, dtype="Int64"),
            "prediction": (probability >= 0.5).astype(int),
            "probability": probability,
        }
    )
    log = predictions.loc[predictions.index.repeat(len(features))]
    return log.assign(feature=np.tile(features, len(day)), contribution=values.ravel())


def build(folder, log):
    log.to_parquet(folder / "log.parquet", index=False)
    return Warehouse(folder).run(path=folder / "log.parquet")


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    return Warehouse(tmp_path_factory.mktemp("demo")).run()


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    """Several models in one database, each awkward in its own way."""
    three = ["a", "b", "c"]
    odd = make_log("<b>odd</b>", ODD_NAMES, broken_from=5)
    odd.iloc[-1, odd.columns.get_loc("contribution")] = np.inf
    hourly = make_log("long", three, days=100, rows=40)
    logs = [
        make_log("three", three),
        make_log("wide", [f"customer_transactions_last_{n}_days" for n in range(500)], 5, 100, broken_from=4),
        make_log("unlabelled", three).assign(label=pd.NA).astype({"label": "Int64"}),
        make_log("no margin", three, broken_from=2).assign(probability=np.nan),
        hourly.assign(segment="shop " + (hourly.prediction_id % 30).astype(str)),
        odd,
    ]
    return build(tmp_path_factory.mktemp("fleet"), pd.concat(logs))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """No timestamps, margin, segments or model name."""
    log = make_log("", ["a", "b", "c"])[["prediction_id", "label", "prediction", "feature", "contribution"]]
    return build(tmp_path_factory.mktemp("bare"), log)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("chromium is not on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def open_pages():
    """Drawing is the slow part, so tests share a warehouse's page."""
    return {}


@pytest.fixture
def visit(browser, open_pages):
    """Opens a warehouse's dashboard. Any request, dialog, warning or script error then fails the test."""

    def open_page(warehouse, javascript=True):
        output = warehouse.folder / "dashboard.html"
        if not output.exists():
            render_dashboard(warehouse.database, output)
        if (output, javascript) not in open_pages:
            page, complaints = browser.new_page(offline=True, java_script_enabled=javascript), []
            page.on("request", lambda sent: sent.url == output.as_uri() or complaints.append(sent.url))
            page.on("console", lambda message: complaints.append(message.text))
            page.on("pageerror", lambda error: complaints.append(str(error)))
            page.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
            page.goto(output.as_uri())
            open_pages[output, javascript] = page, complaints
        return open_pages[output, javascript][0]

    yield open_page
    heard = []
    for _, complaints in open_pages.values():
        heard += complaints
        complaints.clear()
    assert heard == []


def shown(page, name=None):
    """The part of the page for one model, version and dataset, once its charts are drawn."""
    selector = "article[aria-busy=false]:not([hidden])"
    if name:
        page.select_option("#log-menu", label=name)
        selector += "#" + page.input_value("#log-menu")
    page.wait_for_selector(selector)
    return page.locator(selector)


def charts(log):
    return log.locator("figure:has(svg)").evaluate_all("all => all.map(figure => figure.dataset.chart)")


def marks(log, chart, kind):
    """What Vega drew: each mark's row, its colour, and the middle of it on the screen."""
    return log.locator(f"[data-chart={chart}] .role-mark.mark-{kind} > *").evaluate_all(
        """all => all.map(mark => {
            const box = mark.getBoundingClientRect();
            return {...mark.__data__.datum, fill: mark.getAttribute("fill"), x: box.x + box.width / 2};
        })"""
    )


def row_labels(log, chart):
    axis = log.locator(f"[data-chart={chart}] [aria-label^=Y-axis]").first
    return axis.locator(".role-axis-label text").all_text_contents()


def demo_rows(demo, mart):
    return demo.table(mart).query("model_version == 'v2' and dataset == 'production'")


def test_demo_leads_with_the_broken_feature(demo, visit):
    page = visit(demo)
    log = shown(page, LIVE)
    endings = [heading.split()[-1] for heading in page.locator("h2:visible").all_inner_texts()]
    assert endings == ["now?", "hurt?", "segments?", "change?", "sets?", "healthy?"]
    suspect = demo_rows(demo, "feature_alerts").query("is_latest_period and alert_rank == 1").iloc[0]
    first = page.locator("#attention li").first.inner_text()
    assert suspect.feature == "education"
    assert "Prime suspect" in first and suspect.message in first and "2025-03-10" in first
    assert row_labels(log, "scores")[0] == row_labels(log, "history")[0] == "education"
    assert "Worse: education." in log.locator(".comparisons").inner_text()


def test_charts_draw_the_numbers_of_the_marts(demo, visit):
    log = shown(visit(demo), LIVE)
    scores = demo_rows(demo, "feature_scores").set_index("feature")
    points = pd.DataFrame(marks(log, "scores", "symbol"))
    assert len(points) == 2 * len(scores)
    for panel, column in (points[: len(scores)], "benefit"), (points[len(scores) :], "score"):
        assert np.corrcoef(panel.x, scores[column][panel.feature])[0, 1] > 0.9999
        assert list(panel.verdict) == list(scores.verdict[panel.feature])

    bars = {(bar["feature"], bar["column"]): bar["errors"] for bar in marks(log, "errors", "rect")}
    assert bars == scores[["fp_caused", "fp_prevented", "fn_caused", "fn_prevented"]].stack().to_dict()

    history = demo_rows(demo, "feature_score_history")
    cells = {(cell["feature"], cell["period"]): cell["effect"] for cell in marks(log, "history", "rect")}
    expected = {(row.feature, f"{row.period_start:%F}"): row.benefit for row in history.itertuples()}
    assert cells == pytest.approx(expected)
    assert len(marks(log, "history", "symbol")) == len(demo_rows(demo, "feature_alerts"))


@pytest.mark.parametrize("chart", ["history", "segments"])
def test_heat_maps_are_centred_on_zero(demo, visit, chart):
    cells = pd.DataFrame(marks(shown(visit(demo), LIVE), chart, "rect"))
    colour = cells.fill.str.extract(r"(?P<red>\d+), \d+, (?P<blue>\d+)").astype(int)
    size = cells.effect.abs() / cells.effect.abs().max()
    assert set(np.sign(cells.effect[size > 0.05])) == {-1, 1}
    assert ((colour.blue > colour.red) == (cells.effect > 0))[size > 0.05].all()
    assert colour.loc[size.idxmin()].min() > 230


def test_the_trend_follows_the_menu_and_the_heat_map(demo, visit):
    log = shown(visit(demo), LIVE)

    def trend():
        return {point["feature"] for point in marks(log, "trend", "symbol")}

    assert trend() == {"education"}
    log.locator(".picker select").select_option(label="age")
    assert trend() == {"age"}
    log.locator("[data-chart=history] .role-mark.mark-rect > *").last.click()
    assert trend() == {row_labels(log, "history")[-1]}


def test_every_version_and_dataset_can_be_shown(demo, visit):
    page = visit(demo)
    for (version, dataset), scores in demo.table("feature_scores").groupby(["model_version", "dataset"]):
        log = shown(page, f"employment · {version} · {dataset}")
        assert sorted(row_labels(log, "scores")) == list(scores.feature)
        assert page.locator("article:visible").count() == 1


def test_500_features_are_cut_to_the_worst_and_all_are_in_the_table(fleet, visit):
    log = shown(visit(fleet), "wide")
    for chart in "scores", "errors", "segments", "history":
        assert len(set(row_labels(log, chart))) == LIMITS["features"]
    assert log.locator(".scores table").first.locator("tbody tr").count() == 500
    assert log.locator(".picker select").input_value() == "customer_transactions_last_0_days"


def test_many_periods_and_segments_are_cut_and_the_page_says_so(fleet, visit):
    log = shown(visit(fleet), "long")
    periods = sorted({cell["period"] for cell in marks(log, "history", "rect")})
    assert (len(periods), periods[-1]) == (LIMITS["periods"], "2025-04-10")
    assert len({cell["segment"] for cell in marks(log, "segments", "rect")}) == LIMITS["segments"]
    assert f"latest {LIMITS['periods']} periods" in log.inner_text()
    assert f"{LIMITS['segments']} of 30 segments" in log.inner_text()


def test_odd_names_show_as_text(fleet, visit):
    page = visit(fleet)
    log = shown(page, "<b>odd</b>")
    for chart in "scores", "errors", "unstable", "segments", "history":
        assert sorted(row_labels(log, chart)) == sorted(ODD_NAMES)
    assert sorted(log.locator(".scores table").first.locator("td.text").all_text_contents()) == sorted(
        ODD_NAMES
    )
    assert ODD_NAMES[0] in page.locator("#attention").inner_text()
    log.locator("[data-chart=scores] .role-mark.mark-symbol > *").first.hover()
    assert row_labels(log, "scores")[0] in page.locator("#vg-tooltip-element").inner_text()
    assert page.locator("img, i, b:text-is('bold'), b:text-is('odd')").count() == 0


def test_missing_labels_and_margins_are_explained(fleet, visit):
    page = visit(fleet)
    log = shown(page, "unlabelled")
    assert charts(log) == []
    assert "Scores need labelled predictions" in log.inner_text()

    log = shown(page, "no margin")
    assert "errors" not in charts(log) and "Balanced score" in log.locator("[data-chart=scores]").inner_text()
    scores = fleet.table("feature_scores").query("model_name == 'no margin'")
    drawn = {point["feature"]: point["effect"] for point in marks(log, "scores", "symbol")}
    assert drawn == pytest.approx(dict(zip(scores.feature, scores.balanced_score, strict=True)))
    assert "1 NaN or infinite value" in page.locator("#input").inner_text()


def test_a_bare_log_says_nothing_needs_attention(bare, visit):
    page = visit(bare)
    log = shown(page)
    attention = page.locator("#attention").inner_text()
    assert "Nothing." in attention and "no timestamps" in attention
    assert charts(log) == ["scores", "unstable"]
    assert sorted(row_labels(log, "scores")) == ["a", "b", "c"]


def test_a_phone_needs_no_sideways_scrolling_of_the_page(fleet, visit):
    page = visit(fleet)
    shown(page, "wide")
    usual = page.viewport_size
    page.set_viewport_size({"width": 390, "height": 800})
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(usual)
    assert width == 390


def test_findings_and_tables_need_no_javascript(demo, visit):
    page = visit(demo, javascript=False)
    assert page.locator("article:not([hidden])").get_attribute("aria-label") == LIVE
    assert "education" in page.locator("#attention").inner_text()
    assert page.locator("article:visible").count() == len(demo.table("input_audit"))


def run_command(*arguments):
    command = [sys.executable, "-m", "feature_audit.dashboard", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_command_creates_the_folder_and_leaves_the_database_alone(bare, tmp_path):
    before = bare.database.read_bytes()
    result = run_command(bare.database, tmp_path / "new" / "page.html")
    assert result.returncode == 0, result.stderr
    assert "Which features hurt?" in (tmp_path / "new" / "page.html").read_text(encoding="utf-8")
    assert bare.database.read_bytes() == before


def test_a_locked_database_gives_one_clear_line(bare, tmp_path):
    with duckdb.connect(bare.database):
        result = run_command(bare.database, tmp_path / "page.html")
    assert result.returncode == 1
    assert "is locked" in result.stderr and len(result.stderr.splitlines()) == 1


def copy_marts(source, target, schema, marts=MART_KEYS):
    with duckdb.connect(target) as connection:
        connection.execute(f"attach '{source}' as built (read_only); create schema if not exists {schema}")
        for mart in marts:
            connection.execute(f"create table {schema}.{mart} as from built.{mart}")


def edited(source, folder, sql):
    """A copy of the marts, changed into a state that would take another dbt run to reach."""
    copy = Warehouse(folder)
    copy_marts(source.database, copy.database, "main")
    with duckdb.connect(copy.database) as connection:
        connection.execute(sql)
    return copy


def test_past_alerts_and_retired_versions_need_no_attention(demo, tmp_path, visit):
    quiet = """
        update feature_incidents set fails_alert_gate = false;
        update feature_scores set verdict = if(is_newest_version, 'helpful', 'harmful');
        update feature_scores set fails_harmful_gate = false;
        update feature_comparisons set change = if(comparison = 'dataset', 'worse', 'within_noise');
        update feature_comparisons set regressed_in = null;
    """
    page = visit(edited(demo, tmp_path, quiet), javascript=False)
    assert "Nothing." in page.locator("#attention").inner_text()
    assert page.locator("article:not([hidden])").get_attribute("aria-label") == LIVE


def test_a_bad_hour_with_many_findings_stays_short(demo, tmp_path, visit):
    bad = """
        create or replace table feature_incidents as
        select feature_incidents.* replace ('f' || n as feature, n as incident_rank)
        from feature_incidents, generate_series(1, 5) as numbers (n)
        where incident_rank = 1;
        update feature_scores set verdict = 'harmful', is_newest_version = true, fails_harmful_gate = true;
        update input_audit set rows_rejected = 2, rejected_examples = '<b>row</b> 7';
    """
    for mart in "feature_alerts", "feature_score_history", "model_performance":
        bad += f"update {mart} set period_start = timestamp '2025-01-01' + to_hours(day(period_start));"
    page = visit(edited(demo, tmp_path, bad), javascript=False)
    attention = page.locator("#attention").inner_text()
    for text in (
        "5 incidents as of 2025-01-01 12:00",
        "More incidents",
        "and 2 more",
        "2 rows rejected",
        "1 more with",
    ):
        assert text in attention
    assert "Left out: 8 rejected rows." in page.locator("#input").inner_text()
    assert page.locator("#input pre").first.text_content() == "<b>row</b> 7"


def test_the_marts_alone_suffice_in_any_schema(demo, tmp_path):
    copy_marts(demo.database, tmp_path / "copy.duckdb", "ml_audit")
    render_dashboard(demo.database, tmp_path / "a.html")
    render_dashboard(tmp_path / "copy.duckdb", tmp_path / "b.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


def test_unusable_files_are_refused(bare, tmp_path):
    (tmp_path / "text.duckdb").write_text("not a database")
    duckdb.connect(tmp_path / "empty.duckdb").close()
    copy_marts(bare.database, tmp_path / "part.duckdb", "main", ["input_audit"])
    for schema in "dev", "prod":
        copy_marts(bare.database, tmp_path / "two.duckdb", schema)
    output = tmp_path / "page.html"
    for database, target, message in [
        (tmp_path / "absent.duckdb", output, "no database"),
        (tmp_path / "text.duckdb", output, "cannot read"),
        (tmp_path / "empty.duckdb", output, "has no table"),
        (tmp_path / "part.duckdb", output, "has no table"),
        (tmp_path / "two.duckdb", output, "several schemas: dev, prod"),
        (bare.database, bare.database, "overwrite"),
        (bare.database, tmp_path, "Cannot write"),
    ]:
        with pytest.raises(DashboardError, match=message):
            render_dashboard(database, target)
    assert not output.exists() and not (tmp_path / "absent.duckdb").exists()


def test_the_exposure_names_the_marts_that_the_queries_read():
    exposure = pickle.loads(parsed_project("binary")).exposures[
        "exposure.feature_audit.feature_audit_dashboard"
    ]
    sql = " ".join(path.read_text() for path in (PROJECT / "charts" / "queries").glob("*.sql"))
    read = {("feature_audit", mart) for mart in MART_KEYS if f"from {mart}" in sql}
    assert read and {(ref.package, ref.name) for ref in exposure.refs} == read
