"""Renders the marts to one HTML file that works offline."""

from pathlib import Path

from feature_audit.dashboard.page import render_page
from feature_audit.dashboard.queries import DashboardError, run_queries
from feature_audit.project import project_dir

__all__ = ["DashboardError", "render_dashboard"]


def render_dashboard(database: Path, output: Path) -> None:
    """Writes the dashboard of the DuckDB file `database` to `output`, creating its folder.

    Raises DashboardError, with a message for the user, when either file is unusable.
    """
    if output.resolve() == database.resolve():
        raise DashboardError(f"The dashboard would overwrite the database {database}. Name another output.")
    charts = project_dir() / "charts"
    page = render_page(run_queries(database, charts / "queries"), charts)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise DashboardError(f"Cannot write {output}: {error.strerror}.") from error
