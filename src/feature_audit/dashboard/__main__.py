"""`python -m feature_audit.dashboard <duckdb file> <output.html>`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from feature_audit.dashboard import DashboardError, render_dashboard

app = typer.Typer(add_completion=False)


@app.command()
def main(
    database: Annotated[Path, typer.Argument(help="The DuckDB file that dbt built.")],
    output: Annotated[Path, typer.Argument(help="The HTML file to write.")],
) -> None:
    """Render the audit tables to one HTML file that works offline."""
    try:
        render_dashboard(database, output)
    except DashboardError as error:
        sys.exit(f"Error: {error}")
    print(f"Wrote {output}")


if __name__ == "__main__":
    app(prog_name="python -m feature_audit.dashboard")
