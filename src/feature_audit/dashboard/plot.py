"""One of the dashboard's charts by itself, for a notebook or a file."""

import textwrap
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from feature_audit.dashboard.charts import Spec, specification, theme, vl_convert, wording
from feature_audit.dashboard.queries import FEATURE_QUERIES, Queries
from feature_audit.errors import DashboardError
from feature_audit.marts import Row

_WIDTH = 720
_SCALE = 2


@dataclass(frozen=True, repr=False)
class Plot:
    """A notebook shows it as a picture. `spec` is its Vega-Lite specification, data included."""

    spec: Spec

    def save(self, path: str | Path) -> Path:
        """Writes a .png, .svg or .pdf file."""
        path = Path(path)
        path.write_bytes(self._picture(path.suffix.lower()))
        return path

    def _picture(self, suffix: str) -> bytes:
        if suffix not in (".png", ".svg", ".pdf"):
            raise DashboardError("A plot is saved as .png, .svg or .pdf. End the file's name with one.")
        convert = getattr(vl_convert(), f"vegalite_to_{suffix[1:]}")
        picture: bytes | str = convert(self.spec, **({"scale": _SCALE} if suffix == ".png" else {}))
        return picture.encode() if isinstance(picture, str) else picture

    def _repr_png_(self) -> tuple[bytes, dict[str, Any]]:
        return self._picture(".png"), {"width": _WIDTH}

    def __repr__(self) -> str:
        return f"<Plot: {self.spec['title']['text']}>"


def plot(queries: Queries, name: str, feature: str | None, keys: dict[str, str | None]) -> Plot:
    vl_convert()
    log = _chosen_log(queries.rows("logs"), keys)
    words = wording(queries.task, log["benefit_measure"], tuple(queries.metrics))
    if name not in words.charts:
        raise DashboardError(f"There is no chart {name!r}. Choose from: {', '.join(words.charts)}.")
    chart = words.charts[name]
    if (chart["rows"] in FEATURE_QUERIES) != (feature is not None):
        raise DashboardError(f"The chart {name!r} takes {'a' if feature is None else 'no'} feature.")
    where = {"log_id": log["log_id"]}
    if feature is not None:
        where["feature"] = _known_feature(str(feature), queries.rows("features", **where))

    rows = queries.rows(chart["rows"], **where)
    spec = specification(name, words)
    shown = [row for row in rows if not (spec["usermeta"]["hidesProvisional"] and row["is_provisional"])]
    count = sum(row[chart["value"]] is not None for row in shown)
    if not count:
        raise DashboardError(f"The chart {name!r} has nothing to draw here. It needs {chart['needs']}.")
    most = spec["usermeta"]["most"] or count
    note = chart["note"] + (f" {most} of {count:,} are drawn." if count > most else "")
    subject = " · ".join(str(part) for part in (feature, log["name"]) if part not in (None, "default"))
    return Plot(
        spec
        | {
            "title": {
                "text": chart["title"],
                "subtitle": textwrap.wrap(subject, 95) + textwrap.wrap(note, 95),
            },
            "data": {"values": rows},
            "params": [{"name": "room", "value": _WIDTH}, *spec["params"]],
            "width": _WIDTH,
            "padding": 12,
            "config": theme(),
        }
    )


def _chosen_log(logs: list[Row], keys: dict[str, str | None]) -> Row:
    named = [
        log for log in logs if all(value is None or log[key] == str(value) for key, value in keys.items())
    ]
    if len({log["model_name"] for log in named}) != 1:
        choices = [tuple(log[key] for key in keys) for log in logs]
        raise DashboardError(f"Name one model_name, model_version and dataset of these: {choices}.")
    return min(named, key=lambda log: log["preference"])


def _known_feature(feature: str, rows: list[Row]) -> str:
    names = [row["feature"] for row in rows]
    if feature not in names:
        close = "".join(f" Did you mean {name!r}?" for name in get_close_matches(feature, names, 1))
        raise DashboardError(f"There is no feature {feature!r}.{close}")
    return feature
