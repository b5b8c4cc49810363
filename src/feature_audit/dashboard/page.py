"""Fills the page's templates, and puts the chart specifications and Vega itself inside it."""

from pathlib import Path

import jinja2
import yaml

from feature_audit.dashboard.queries import LIMITS, Audit, DashboardError

MISSING = "\N{EN DASH}"


def render_page(audit: Audit, charts: Path) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(charts / "page"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(whole=_whole, figure=_figure)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    specs = {
        path.stem: yaml.safe_load(path.read_bytes()) for path in sorted((charts / "specs").glob("*.yml"))
    }
    return templates.get_template("page.html").render(
        logs=audit.logs, findings=audit.logs_with_findings, limits=LIMITS, specs=specs, vega=_vega()
    )


def _vega() -> str:
    try:
        import vl_convert
    except ImportError as error:
        raise DashboardError(
            "The dashboard needs an extra: pip install 'feature-audit[dashboard]'"
        ) from error
    bundle: str = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    return bundle.replace("</script", r"<\/script")


def _whole(value: float | None) -> str:
    return MISSING if value is None else f"{value:,.0f}"


def _figure(value: float | None, digits: int = 3) -> str:
    return MISSING if value is None else f"{value:#.{digits}g}".rstrip(".")
