"""Renders the marts to one HTML file that works offline."""

from pathlib import Path

from duckdb import DuckDBPyConnection

from feature_audit.dashboard.page import render_page
from feature_audit.dashboard.queries import Queries
from feature_audit.errors import DashboardError, InputError
from feature_audit.marts import open_marts

__all__ = ["DashboardError", "render_dashboard"]


def render_dashboard(database: Path, output: Path) -> None:
    """Writes the dashboard of the DuckDB file `database` to `output`, creating its folder.

    Raises DashboardError, with a message for the user, when either file is unusable.
    """
    if output.resolve() == database.resolve():
        raise DashboardError(f"The dashboard would overwrite the database {database}. Name another output.")
    try:
        with open_marts(database) as connection:
            write_page(connection, output)
    except InputError as error:
        raise DashboardError(str(error)) from None


def write_page(marts: DuckDBPyConnection, output: Path) -> None:
    page = render_page(Queries(marts))
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        raise DashboardError(f"Cannot write {output}: {error.strerror}.") from error
