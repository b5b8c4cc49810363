"""Puts charts.yml, terms.yml and specs/ together into Vega-Lite specifications."""

import functools
import json
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import yaml

from feature_audit.dashboard.templates import LIMITS, render
from feature_audit.errors import DashboardError
from feature_audit.tasks import WORDS

Spec = dict[str, Any]

_FORMATS = {"whole": ",.0f", "percent": ".1%", "figure": ",.3~r", "estimate": ",.3~r"}


@dataclass(frozen=True)
class Wording:
    measure: str
    terms: dict[str, dict[str, str]]
    charts: dict[str, Spec]


@functools.cache
def wording(task: str, measure: str | None, metrics: tuple[str, ...]) -> Wording:
    """What the terms and charts are called for a task, and a measure of benefit."""
    measure = measure or "loss_reduction"
    context = {"task": task, "words": WORDS[task], "measure": measure, "metrics": metrics}
    terms = {
        column: term | {"meaning": term.get("meaning", "").strip()}
        for column, term in _read("terms.yml", **context).items()
    }
    return Wording(measure, terms, _read("charts.yml", terms=terms, **context))


def theme() -> Spec:
    return _read("specs/theme.yml")


def specification(name: str, words: Wording) -> Spec:
    """A chart without its data, its theme, and the parameter `room`, which is its width."""
    chart = words.charts[name]
    spec = _read(f"specs/{chart['spec']}.yml", chart=chart)
    params = {"most": LIMITS["chart_rows"]} | chart.get("params", {})
    hides_provisional = chart.get("hides_provisional", False)
    value = ("datum.is_provisional ? null : " if hides_provisional else "") + f"datum.{chart['value']}"
    return spec | {
        "params": [
            *({"name": key, "value": given} for key, given in params.items()),
            *spec.get("params", []),
        ],
        "transform": [
            {"calculate": value, "as": "value"},
            *({"calculate": formula, "as": field} for field, formula in chart["fields"].items()),
            *spec["transform"],
            {"calculate": _tooltip(chart["tooltip"], words), "as": "tooltip"},
        ],
        # What it takes to count the rows that can be drawn, and those that will be.
        "usermeta": {
            "column": chart["value"],
            "hidesProvisional": hides_provisional,
            "most": params["most"] if chart["spec"] in ("intervals", "balance") else None,
        },
    }


def _read(name: str, **context: Any) -> Spec:
    content: Spec = yaml.safe_load(render(name, **context))
    return content


def _tooltip(columns: list[str], words: Wording) -> str:
    """A Vega expression of labels and values. A tooltip skips what is undefined, as `datum._` is."""
    entries = []
    for column in columns:
        term, value = words.terms[column], f"datum.{column}"
        text = f"format({value}, '{_FORMATS[term['kind']]}')" if term["kind"] in _FORMATS else value
        if term["kind"] == "flag":
            text = f"({value} ? {json.dumps(term['meaning'])} : datum._)"
        entries.append(f"{json.dumps(term['label'])}: isValid({value}) ? {text} : datum._")
    return "{" + ", ".join(entries) + "}"


def vl_convert() -> ModuleType:
    try:
        import vl_convert
    except ImportError as error:
        raise DashboardError("Charts need an extra. Install feature-audit again with [dashboard].") from error
    return vl_convert
