"""Builds real marts, and reads their dashboard and their notebook display in a headless browser."""

import re
import subprocess
import sys
import time

import duckdb
import numpy as np
import pandas as pd
import pytest
from PIL import Image
from support import dashboard_logs, large_marts, task_logs
from support.browser import PHONE, Reader, launched, only_chromium
from support.dashboard_logs import LONG_NAMES, ODD_NAMES, SEGMENTS
from support.warehouse import MART_KEYS, PROJECT, Warehouse, fresh_manifest, project_with_metrics

pytest.importorskip("vl_convert", reason="the dashboard extra is not installed")

from feature_audit import InputError
from feature_audit.api import read_audit
from feature_audit.dashboard import DashboardError, render_dashboard

FEATURES = "[data-table=features] td.feature a"


def with_page(warehouse):
    warehouse.page = warehouse.folder / "page.html"
    render_dashboard(warehouse.database, warehouse.page)
    return warehouse


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fleet")
    project = project_with_metrics(folder / "project", {"double_score": "2 * score"})
    log = dashboard_logs.write(folder / "log.parquet")
    return with_page(Warehouse(folder, project).run(path=log, max_bad_row_share=0.01))


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    dashboard_logs.bare_regressor().to_parquet(log := folder / "log.parquet")
    return with_page(Warehouse(folder).run(path=log, task="regression", features="shap_*", values="*"))


@pytest.fixture(scope="module")
def browser():
    with launched() as browser:
        yield browser


@pytest.fixture(scope="module")
def tab(browser):
    return Reader(browser)


@pytest.fixture
def reader(tab):
    yield tab
    heard, tab.complaints[:] = list(tab.complaints), []
    assert heard == []


def copy_marts(source, target, schema="main", marts=MART_KEYS):
    with duckdb.connect(target) as connection:
        connection.execute(f"attach '{source}' as built (read_only); create schema if not exists {schema}")
        for mart in marts:
            connection.execute(f"create table {schema}.{mart} as from built.{mart}")


def edited(source, folder, sql="", models=()):
    """Some models' marts, changed into a state that would take another dbt run to reach."""
    copy = Warehouse(folder)
    copy_marts(source.database, copy.database)
    others = "".join(f"delete from {mart} where model_name not in {list(models)};" for mart in MART_KEYS)
    with duckdb.connect(copy.database) as connection:
        connection.execute(others + sql)
    return with_page(copy)


def rows_of(warehouse, mart, model):
    return warehouse.table(mart).query("model_name == @model")


def most_harmed(log, feature):
    help_ = log[f"shap_{feature}"] * (2 * log.label - 1)
    return list(log.prediction_id[help_.nsmallest(5).index])


# What the page says


def test_it_opens_with_the_incident_since_its_latest_start_and_then_the_drops(fleet, reader):
    reader.open(fleet.page)
    assert [reader.text("#attention h2"), reader.text(".drop h2")] == [
        "3 open incidents",
        "Drop 1 of 4 features month",
    ]
    assert reader.texts("h2")[2] == "All features" and reader.texts(".drop .names a") == ["noise"]
    incident = reader.text("#attention li >> nth=0")
    assert rows_of(fleet, "feature_incidents", "month").message.iloc[-1] in incident
    assert "a turned harmful" in incident and "Open since 2025-01-30." in incident
    assert "3 helpful on average over 9,000 labelled predictions in the 30 periods" in reader.text(
        ".verdicts"
    )
    assert reader.text("[data-table=features] tbody tr >> nth=0").startswith("a incident helpful")


def test_the_ids_hurt_since_the_incident_opened_can_be_copied(fleet, reader):
    log = dashboard_logs.month()
    ids = most_harmed(log[log.predicted_at == "2025-01-30"], "a")
    earlier = rows_of(fleet, "incident_predictions", "month").query("opened_at.dt.day == 6")
    assert list(earlier.prediction_id) == most_harmed(log[log.predicted_at == "2025-01-06"], "a")

    assert reader.open(fleet.page, "month").texts("#attention .ids >> nth=0 >> code") == ids
    assert reader.click("#attention [data-copy]").pasted().split() == ids
    reader.click("#attention li a")
    assert "Open since 2025-01-30" in reader.text(".incident")
    assert reader.texts("[data-table=incident_harmed] td.id") == ids
    assert reader.click("[data-table=harmed] [data-copy]").pasted().split() == most_harmed(log, "a") != ids


def test_charts_and_tables_hold_the_numbers_of_the_marts(fleet, reader):
    reader.open(fleet.page, "month")
    scores = rows_of(fleet, "feature_scores", "month").set_index("feature")
    for chart in "benefit", "score":
        points = reader.marks(chart, "symbol")
        assert np.corrcoef(points.x, scores[chart][points.feature])[0, 1] > 0.9999
        assert list(points.sort_values("y").feature) == list(scores.sort_values(chart).index)
        assert list(points.tone) == list(scores.verdict[points.feature])
    bars = reader.marks("errors", "rule").pivot(index="feature", columns="tone", values="amount")
    assert (bars.caused == -scores.errors_caused).all() and (bars.prevented == scores.errors_prevented).all()

    history = rows_of(fleet, "feature_score_history", "month")
    cells = reader.marks("history", "rect").sort_values(["period", "feature"])
    assert list(cells.value) == pytest.approx(list(history.benefit), rel=0.005)
    colour = cells.paint.str.extract(r"(?P<red>\d+), \d+, (?P<blue>\d+)").astype(int)
    assert ((colour.blue > colour.red) == (cells.value > 0))[cells.value.abs() > 0.1].all()

    headings = reader.texts("[data-table=features] th")
    row = dict(zip(headings, reader.texts("[data-table=features] tbody tr >> nth=0 >> td"), strict=True))
    assert row["Benefit"] == f"{scores.benefit.a:.3f} ± {1.96 * scores.benefit_stderr.a:.3f}"
    assert float(row["double_score"]) == pytest.approx(2 * scores.score.a, abs=0.006)


def test_any_of_300_features_can_be_found_and_has_a_trend(fleet, reader):
    reader.open(fleet.page, "wide")
    scores = rows_of(fleet, "feature_scores", "wide")
    reader.click("[data-table=features] th[data-term=importance] button")
    assert reader.texts(FEATURES) == list(scores.nsmallest(15, "importance").feature)
    reader.click("[data-table=features] th[data-term=importance] button")
    assert reader.texts(FEATURES) == list(scores.nlargest(15, "importance").feature)
    assert len(reader.click(".features .show-more").click(".features .show-more").texts(FEATURES)) == 300

    reader.find("input").fill("MERCHANT 287")
    assert reader.texts(FEATURES) == [LONG_NAMES[287]]
    history = rows_of(fleet, "feature_score_history", "wide").query("feature == @LONG_NAMES[287]")
    points = reader.click(FEATURES).marks("trend", "symbol")
    assert list(points.value) == pytest.approx(list(history.benefit), rel=0.005)
    assert reader.back().texts(FEATURES) == [LONG_NAMES[287]]
    reader.find("input").fill("no such")
    assert "No feature matches" in reader.text(".features")


def test_the_one_bad_segment_of_40_is_named(fleet, reader):
    reader.open(fleet.page, "regions")
    assert f"a harms in the segment {SEGMENTS[27]}" in reader.text(".stability")
    assert f"a in {SEGMENTS[27]}" in reader.names("worst_segments")
    reader.click(f"[data-chart=worst_segments] text:has-text('a in {SEGMENTS[27][:12]}')")
    assert reader.names("segments")[0] == SEGMENTS[27]
    assert list(reader.marks("segments", "symbol").tone).count("harmful") == 1
    assert "15 of 40 are drawn" in reader.text("[data-chart=segments]")


@pytest.mark.parametrize("size", [{"width": 1280, "height": 900}, PHONE], ids=["desktop", "phone"])
def test_long_names_are_drawn_whole(fleet, reader, size):
    reader.open(fleet.page, "wide", size=size)
    for chart in "benefit", "score", "errors", "unstable", "history":
        assert len(set(reader.names(chart)) & set(LONG_NAMES)) == 15
        labels = reader.marks(chart, "text")
        assert labels.left.min() >= 0 and labels.right.max() <= size["width"]
    assert reader.page.evaluate("document.documentElement.scrollWidth") <= size["width"]


def test_days_with_few_labels_are_provisional(fleet, reader):
    performance = rows_of(fleet, "model_performance", "late")
    assert list(performance.is_provisional) == [False] * 7 + [True] * 5
    assert list(performance.precision[7:]) == [0] * 5

    reader.open(fleet.page, "late")
    words = "Almost no labels since 2025-01-07. The latest 5 periods have 1% of the labels."
    assert words in reader.text(".drop")
    assert (
        reader.marks("precision", "symbol").period.max()
        == reader.marks("history", "rect").period.max()
        == "2025-01-07"
    )
    assert "provisional" in reader.texts("[data-chart=precision] text")
    assert reader.marks("history", "symbol").period.min() == "2025-01-08"

    reader.click(FEATURES)
    assert words in reader.text() and len(reader.marks("trend", "symbol")) == 7
    sizes = dashboard_logs.late_labels().groupby("predicted_at").shap_c.agg(lambda phi: phi.abs().mean())
    assert list(reader.marks("size", "symbol").value) == pytest.approx(list(sizes), rel=0.005)


@pytest.mark.parametrize(
    ("model", "feature", "words", "absent_chart"),
    [
        ("half", None, "No labels yet, and so no scores, in 1 of 2 segments: south.", "history"),
        ("half", "a", "in 1 of 2 segments: south.", "trend"),
        ("one class", None, "Every labelled prediction is of one class, “positive”", "worst_segments"),
        ("unlabelled", None, "No prediction has a label yet", "benefit"),
        ("unlabelled", "b", "Only labels show which predictions were hurt", "trend"),
        ("no margin", None, "The log has no margin", "errors"),
        ("no margin", "a", "The log has no raw values for this feature", "values"),
        ("month", "absent", "has no feature of that name", "trend"),
    ],
)
def test_what_is_missing_is_explained(fleet, reader, model, feature, words, absent_chart):
    reader.open(fleet.page, model, feature)
    assert words in reader.text() and absent_chart not in reader.charts()
    assert all(len(section.strip().splitlines()) > 1 for section in reader.find("section").all_inner_texts())


def test_a_bare_regressor_has_its_own_words_and_its_value_ranges(bare, reader):
    overview = reader.open(bare.page).text()
    assert (
        "Incidents are unknown" in overview and "When over" in overview and "mean squared error" in overview
    )
    assert reader.charts() == ["benefit", "score", "unstable"] and not reader.find("select").count()

    feature = reader.click(f"{FEATURES}:text-is('age')").text()
    assert "None can be named without ids" in feature and "The log has no timestamps" in feature
    ranges = bare.table("feature_value_scores").query("feature == 'age'").sort_values("value_order")
    assert reader.names("values") == list(ranges.value_label)
    assert all(reader.marks("values", "symbol").tone[(ranges.value_low > 60).to_numpy()] == "harmful")
    assert not re.search(r"log loss|FP|class|[Pp]recision", overview + feature)


def test_a_multiclass_model_has_its_own_words_and_its_classes(warehouse, reader):
    log = task_logs.classifier(1, 2000, days=5, broken_from=5)
    task_logs.class_rows(log).to_parquet(path := warehouse.folder / "log.parquet")
    reader.open(with_page(warehouse.run(path=path, task="multiclass", features="shap_*")).page)
    assert "b turned harmful" in reader.text("#attention") and "Errors caused" in reader.texts("th")
    assert {"accuracy", "mean_loss"} < set(reader.charts()) and not re.search(
        "FP|[Pp]recision", reader.text()
    )

    classes = warehouse.table("feature_class_scores").query("feature == 'b'").sort_values("loss_reduction")
    assert reader.click("#attention li a").names("classes") == list(classes.true_class)
    assert len(reader.texts("[data-table=incident_harmed] td.id")) == 5


def test_all_25_features_that_got_worse_are_listed(fleet, reader):
    reader.open(fleet.page, "versions", version="v11")
    worse = rows_of(fleet, "feature_comparisons", "versions").query("change == 'worse'").feature
    assert (
        sorted(reader.texts(".comparisons .findings > li >> nth=0 >> a")) == list(worse) and len(worse) == 25
    )
    reader.open(fleet.page, "versions", "f00", version="v10")
    assert reader.names("comparisons") == ["v10 against v9", "v11 against v10"]


def test_a_long_list_of_names_opens(fleet, reader):
    drops = rows_of(fleet, "feature_selection", "wide").query("recommendation == 'drop'")
    drops = list(drops.sort_values("selection_rank").feature)
    assert len(reader.open(fleet.page, "wide").texts(".drop .names a")) < 10 < len(drops)
    assert reader.click(".drop summary").texts(".drop .names a") == drops


def test_tooltips_and_definitions_share_their_words(fleet, reader):
    reader.open(fleet.page, "month").click(".features .glossary summary")
    assert reader.texts(".features dt") == reader.texts("[data-table=features] th")[1:]
    cells = reader.find("[data-chart=history] .role-mark.mark-rect > *")
    for period, labels in (
        (0, ["Feature", "Period", "Benefit"]),
        (5, ["Feature", "Period", "Benefit", "Incident"]),
    ):
        # Firefox hides the last tooltip after a jump, and shows the next as the pointer moves on.
        for x in 4, 5:
            cells.nth(period).hover(position={"x": x, "y": 4})
        reader.find(f"#vg-tooltip-element:has-text('2025-01-0{period + 1}')").wait_for()
        assert reader.texts("#vg-tooltip-element .key") == labels
    assert "double_score" in reader.click(FEATURES).text(".facts")


def test_every_reason_for_an_advice_has_its_sentence():
    sql = (PROJECT / "models/marts/feature_selection.sql").read_text()
    reasons = set(re.findall(r"(?:then|else) '(\w+)'", sql)) - {"drop", "keep", "undecided", "false"}
    template = (PROJECT / "charts/page/feature.html").read_text()
    assert (
        len(reasons) > 5
        and [name for name in reasons if f'"{name.replace("_", " ")}":' not in template] == []
    )


def test_odd_names_stay_text_and_folders_stay_private(fleet, reader):
    reader.open(fleet.page, "<b>odd</b>").click(".input summary")
    assert sorted(reader.texts(FEATURES)) == sorted(ODD_NAMES)
    for chart in "benefit", "errors", "history":
        assert sorted(reader.names(chart)) == sorted(ODD_NAMES)
    assert reader.text("pre").startswith("log.parquet, prediction_id <b>odd</b>-0: its probability")
    assert str(fleet.folder) not in fleet.page.read_text(encoding="utf-8")
    for name in ODD_NAMES[0], ODD_NAMES[4], "__proto__":
        reader.page.locator("[data-table=features]").get_by_text(name, exact=True).click()
        assert reader.settle().text(".lead h2 span") == name and "<i>south</i>" in reader.names("segments")
        assert reader.page.locator("img, i, b:text-is('bold'), b:text-is('odd')").count() == 0
        reader.back()


def test_accepted_and_closed_incidents_ask_for_no_attention(fleet, tmp_path, reader):
    sql = "update feature_incidents set is_accepted = true, fails_alert_gate = false;"
    for mart in "feature_alerts", "feature_score_history", "model_performance":
        sql += f"update {mart} set period_start = timestamp '2025-01-01' + to_hours(day(period_start));"
    attention = reader.open(edited(fleet, tmp_path, sql, ["month"]).page).text("#attention")
    assert attention.startswith("No open incident as of 2025-01-02 06:00 Not counted: 1 accepted")


# Moving about


def test_the_keyboard_switches_version_in_place_and_back_undoes_it(fleet, reader):
    page = reader.open(fleet.page, "versions", version="v9").page
    options = [option for option in page.locator("option").all_text_contents() if "versions" in option]
    assert options == ["versions · v9", "versions · v10", "versions · v11 (newest)"]
    before = reader.text("#overview")

    page.evaluate("scrollTo(0, 900)")
    page.evaluate("document.querySelector('select').focus({ preventScroll: true })")
    page.keyboard.press("ArrowDown")
    assert "v10 against v9" in reader.settle().text(".comparisons")
    assert page.evaluate("[document.activeElement.id, scrollY]") == ["log-menu", 900]
    assert reader.back().text("#overview") == before
    assert page.locator("option:checked").text_content() == "versions · v9"


def test_the_keyboard_reaches_a_feature_and_returns_to_it(fleet, reader):
    page = reader.open(fleet.page, "month").page
    reader.find("input").press_sequentially("noi")
    while page.evaluate("document.activeElement.tagName") != "A":
        page.keyboard.press("Tab")
    place = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    assert reader.settle().text(":focus") == "noise month" and page.evaluate("scrollY") == 0
    assert reader.back().text(":focus") == "noise" and page.evaluate("scrollY") == place > 0


def test_a_shared_link_outlives_a_rebuild_with_a_new_version(fleet, tmp_path, reader):
    forget = "".join(f"delete from {mart} where model_version = 'v11';" for mart in MART_KEYS)
    old = edited(fleet, tmp_path, forget, ["versions"])
    reader.open(old.page).page.select_option("select", label="versions · v10")
    reader.settle().click("[data-table=features] th[data-term=score] button").find("input").fill("f1")
    link, rows = reader.settle().link(), reader.texts(FEATURES)

    assert (
        reader.follow(fleet.page, link).texts(FEATURES) == rows
        and reader.text(".drop h2 small") == "versions · v10"
    )
    assert "does not hold" in reader.open(old.page, "versions", version="v11").text("#unknown-log")


# Other screens, paper and files


def test_a_phone_shows_the_fault_beside_its_name(fleet, reader):
    reader.open(fleet.page, "month", size=PHONE)
    name = reader.marks("history", "text").set_index("feature").loc["a"]
    fault = reader.marks("history", "rect").set_index(["feature", "period"]).loc["a", "2025-01-30"]
    assert 0 <= name.left < fault.left < fault.right - 5 < 385 and abs(name.y - fault.y) < 3

    fault = reader.click("#attention li a").marks("trend", "symbol").iloc[-1]
    assert (
        fault.period == "2025-01-30" and fault.value < 0 and fault.right < 390 and fault.y < PHONE["height"]
    )
    assert reader.find(".lead h2").bounding_box()["y"] > 0


@only_chromium
def test_dark_screens_get_light_text_and_paper_does_not(fleet, reader):
    def brightness():
        colours = [reader.marks("benefit", "text").paint[0]]
        colours.append(
            reader.find("section").first.evaluate("card => getComputedStyle(card).backgroundColor")
        )
        return [int(re.findall(r"\d+", colour)[1]) > 128 for colour in colours]

    reader.open(fleet.page, "month").page.emulate_media(color_scheme="dark")
    assert brightness() == [True, False]
    reader.page.emulate_media(media="print")
    assert brightness() == [False, True]
    reader.page.emulate_media(media="null", color_scheme="null")


@only_chromium
def test_a4_gets_whole_tables(fleet, reader):
    page = reader.open(fleet.page, "wide", size={"width": 703, "height": 1000}).page
    page.emulate_media(media="print")
    page.evaluate("""addEventListener("beforeprint", () => (window.printed = {
        rows: document.querySelectorAll("[data-table=features] tbody tr").length,
        folded: document.querySelectorAll("details:not([open])").length,
        right: Math.max(...[...document.querySelectorAll("#home :is(td, svg)")]
            .map((part) => part.getBoundingClientRect().right)),
    }))""")
    page.pdf(format="A4", page_ranges="1")
    page.emulate_media(media="null")
    printed = page.evaluate("printed")
    # A4 less the margins is 186 mm, or 703 px.
    assert (printed["rows"], printed["folded"]) == (300, 0) and 600 < printed["right"] <= 703
    assert len(reader.settle().texts(FEATURES)) == 15 and not reader.find("details[open]").count()


@only_chromium
def test_tables_leave_as_csv_and_charts_as_pictures(fleet, reader):
    reader.open(fleet.page, "<b>odd</b>")
    table = pd.read_csv(reader.download("[data-table=features] [data-save=csv]")).set_index("feature")
    scores = rows_of(fleet, "feature_scores", "<b>odd</b>").set_index("feature").rename({"=1+1": "'=1+1"})
    for column in "benefit", "benefit_stderr", "score", "fp_caused":
        assert table[column].to_dict() == pytest.approx(scores[column].to_dict(), rel=1e-5)

    reader.click(FEATURES)
    trend = pd.read_csv(reader.download("[data-chart=trend] [data-save=csv]"))
    assert len(trend) == 6 and trend.benefit.iloc[-1] < 0 < trend.benefit.iloc[0]
    picture = Image.open(reader.download("[data-chart=trend] [data-save=png]")).convert("RGB")
    assert picture.width == 1600 and (200, 80, 10) in {colour for _, colour in picture.getcolors(10**6)}


@only_chromium
def test_findings_and_verdicts_need_no_javascript(fleet, browser):
    reader = Reader(browser, java_script_enabled=False)
    reader.page.goto(fleet.page.as_uri())
    assert "a turned harmful" in reader.text("#attention") and "Drop 1 of 4 features month" in reader.text()
    assert "noise harmful" in reader.text("tbody")
    reader.page.close()


@only_chromium
def test_2000_features_and_a_year_stay_small_and_quick(bare, fleet, tmp_path, reader):
    large_marts.fill(bare.database, fleet.database, tmp_path / "audit.duckdb")
    start = time.process_time()
    page = with_page(Warehouse(tmp_path)).page
    writing = time.process_time() - start
    opening = reader.cpu_seconds(lambda: reader.open(page))
    clicks = {
        "sort": reader.cpu_seconds(lambda: reader.click("th[data-term=score] button")),
        "overview": reader.cpu_seconds(lambda: reader.follow(page, "search=1999")),
        "feature": reader.cpu_seconds(lambda: reader.click(FEATURES)),
    }
    print(f"{page.stat().st_size / 1e6:.1f} MB. CPU seconds: write {writing:.1f}, open {opening}, {clicks}")
    assert "_1999_" in reader.text(".lead h2") and len(reader.marks("trend", "symbol")) == 365
    assert page.stat().st_size < 15e6 and clicks["feature"] < 1 and clicks["sort"] < 1


# Notebooks


def test_a_notebook_shows_the_findings_without_restyling_its_neighbours(fleet, tmp_path, reader):
    html = read_audit(fleet.database, {})._repr_html_()
    (tmp_path / "cell.html").write_text(
        f"<meta charset=utf-8><section id=other>Other</section>{html}", "utf-8"
    )
    reader.page.goto((tmp_path / "cell.html").as_uri())
    assert "Open since 2025-01-30" in reader.text("#attention") and ODD_NAMES[0] in reader.text("tbody")
    assert (
        "Drop 1 of 4 features month" in reader.text("body")
        and not reader.page.locator("script, a, img").count()
    )
    assert reader.find("#other").evaluate("other => getComputedStyle(other).paddingLeft") == "0px"


def test_a_notebook_gets_every_chart_and_the_page(fleet, bare, tmp_path):
    result = read_audit(fleet.database, {})
    del result["feature_scores"]["benefit"]
    assert result.to_html(tmp_path / "page.html").read_bytes() == fleet.page.read_bytes()

    plots = {
        **{
            chart: result.plot(chart, model_name="month")
            for chart in ("benefit", "errors", "history", "recall")
        },
        "trend": result.plot("trend", "a", model_name="month"),
        "segments": result.plot("segments", "a", model_name="regions"),
        "version_changes": result.plot("version_changes", model_name="versions"),
        "values": read_audit(bare.database, {}).plot("values", "age"),
    }
    drawn = {name: plot.save(tmp_path / f"{name}.svg").read_text("utf-8") for name, plot in plots.items()}
    assert all(">noise<" in drawn[name] for name in ("benefit", "errors", "history"))
    assert (
        ">2025-01-30<" in drawn["trend"]
        and ">incident<" in drawn["trend"]
        and SEGMENTS[27] in drawn["segments"]
    )
    assert "versions · v11" in drawn["version_changes"] and "Squared error saved" in drawn["values"]
    assert plots["trend"]._repr_png_()[0].startswith(b"\x89PNG")

    for arguments, model, message in [
        (["benefit"], None, "Name one model_name"),
        (["bars"], "month", "Choose from: benefit, score"),
        (["trend"], "month", "takes a feature"),
        (["trend", "nois"], "month", "Did you mean 'noise'"),
        (["values", "a"], "month", "needs labels and the feature's raw values"),
    ]:
        with pytest.raises(InputError, match=message):
            result.plot(*arguments, model_name=model)


# The command


def run_command(*arguments):
    command = [sys.executable, "-m", "feature_audit.dashboard", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_the_command_needs_only_the_marts_in_any_schema_and_leaves_them_alone(bare, tmp_path):
    copy_marts(bare.database, copy := tmp_path / "copy.duckdb", "ml_audit")
    before = copy.read_bytes()
    result = run_command(copy, tmp_path / "new" / "page.html")
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "new" / "page.html").read_bytes() == bare.page.read_bytes()
    assert copy.read_bytes() == before


def test_a_locked_database_gives_one_clear_line(bare, tmp_path):
    with duckdb.connect(bare.database):
        result = run_command(bare.database, tmp_path / "page.html")
    assert result.returncode == 1
    assert "is locked" in result.stderr and len(result.stderr.splitlines()) == 1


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
    exposure = fresh_manifest().exposures["exposure.feature_audit.feature_audit_dashboard"]
    sql = " ".join(path.read_text() for path in (PROJECT / "charts" / "queries").glob("*.sql"))
    read = {("feature_audit", mart) for mart in MART_KEYS if f"from {mart}" in sql}
    assert read and {(ref.package, ref.name) for ref in exposure.refs} == read
