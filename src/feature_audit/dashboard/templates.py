"""The files in charts/, which are all Jinja templates."""

import functools
import re
from typing import Any

import jinja2

from feature_audit.project import project_dir

# How much the page holds and draws. Every template reads these as `limits`.
LIMITS = {
    "chart_rows": 15,
    "findings": 3,
    "heat_periods": 90,
    "name_letters": 360,
    "periods": 750,
    "segments": 50,
    "summary_rows": 100,
}


def render(name: str, **context: Any) -> str:
    return _environment().get_template(name).render(limits=LIMITS, **context)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(project_dir() / "charts"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(written=_written, without_folders=_without_folders)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _written(value: Any, kind: str, form: str = ",.3g") -> str:
    """A value of a kind in terms.yml, where no script writes it."""
    if value is None:
        return "\N{EN DASH}"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if kind == "percent":
        return f"{value:.1%}".replace(".0%", "%")
    return format(value, ",.0f" if kind == "whole" else form)


def _without_folders(rejections: str) -> str:
    """Each line starts with a file. Its folders are the author's business, but for those named key=value."""

    def shorten(path: re.Match[str]) -> str:
        *folders, name = re.split(r"[/\\]", path[0])
        return "/".join([*(folder for folder in folders if "=" in folder), name])

    return re.sub(r"(?m)^.*?(?=, prediction_id |: )", shorten, rejections)
