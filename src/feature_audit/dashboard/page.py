"""Fills the templates of the page and of a notebook's summary."""

import base64
import gzip
import json
from typing import Any
from urllib.parse import urlencode

from feature_audit.dashboard.charts import specification, theme, vl_convert, wording
from feature_audit.dashboard.queries import FEATURE_QUERIES, Columns, Queries
from feature_audit.dashboard.templates import render
from feature_audit.marts import Row
from feature_audit.tasks import WORDS

_SUMMARY_QUERIES = ("features", "incidents", "version_changes", "unjudged", "label_gaps")
_LOG_QUERIES = (*_SUMMARY_QUERIES, "periods", "heat", "worst_segments", "unstable", "dataset_changes")
# A click unpacks the details of this many features. More would pack tighter, and open slower.
_BLOCK_SIZE = 25


def render_summary(queries: Queries) -> str:
    return render("page/notebook.html", is_page=False, **_context(queries, _SUMMARY_QUERIES))


def render_page(queries: Queries) -> str:
    bundle = vl_convert().javascript_bundle("Object.assign(window, { vegaEmbed, lodashDebounce });")
    context = _context(queries, _LOG_QUERIES)
    logs = context["logs"]
    wordings = {log["wording"].measure: log["wording"] for log in logs}
    index = {
        "logs": [
            {"id": log["log_id"], "name": log["name"], "keys": _keys(log), "measure": log["wording"].measure}
            for log in logs
        ],
        "opening": logs.index(context["opening"]) if logs else None,
        "blockSize": _BLOCK_SIZE,
        "theme": theme(),
        "specs": {
            measure: {name: specification(name, words) for name in words.charts}
            for measure, words in wordings.items()
        },
    }
    return render(
        "page/page.html",
        is_page=True,
        index=index,
        blocks=_blocks(queries, logs),
        vega=bundle.replace("</script", r"<\/script"),
        **context,
    )


def _context(queries: Queries, names: tuple[str, ...]) -> dict[str, Any]:
    tables = {name: queries.by_log(name) for name in names}
    logs = {
        log["log_id"]: log
        | {name: rows.get(log["log_id"], []) for name, rows in tables.items()}
        | {"wording": wording(queries.task, log["benefit_measure"], tuple(queries.metrics))}
        for log in queries.rows("logs")
    }
    findings = [logs[row["log_id"]] for row in queries.rows("findings")]
    # A log that merely could not be judged is no place to start.
    urgent = [log for log in findings if log["rows_labelled"] or log["incidents"]]
    return {
        "logs": list(logs.values()),
        "findings": findings,
        "opening": next(iter(urgent or [log for log in logs.values() if log["is_main"]]), None),
        "words": WORDS[queries.task],
        "custom_columns": [f"custom_{metric}" for metric in queries.metrics],
        "address": _address,
    }


def _keys(log: Row) -> dict[str, str]:
    return {"model": log["model_name"], "version": log["model_version"], "dataset": log["dataset"]}


def _address(log: Row, feature: str | None = None) -> str:
    return "#" + urlencode(_keys(log) | ({} if feature is None else {"feature": feature}))


def _blocks(queries: Queries, logs: list[Row]) -> dict[str, str]:
    """What scripts/data.js reads."""
    details = {name: queries.by_feature(name) for name in FEATURE_QUERIES}
    blocks = {}
    for log in logs:
        number = log["log_id"]
        blocks[f"log-{number}"] = _packed({name: _columns(log[name]) for name in _LOG_QUERIES})
        features = [
            {name: table.get((number, row["feature"]), {}) for name, table in details.items()}
            for row in log["features"]
        ]
        for start in range(0, len(features), _BLOCK_SIZE):
            blocks[f"log-{number}-{start // _BLOCK_SIZE}"] = _packed(features[start : start + _BLOCK_SIZE])
    return blocks


def _columns(rows: list[Row]) -> Columns:
    return {column: [row[column] for row in rows] for column in (rows[0] if rows else [])}


def _packed(value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), default=str)
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
